target:
  command: $command
  param_format: '{name}={value}'
  answer: ^optimum (\S+)
