target:
  command: $command
  success_exit_codes: [10, 20]
  answer: ^s (\w+)
