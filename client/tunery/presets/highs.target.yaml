target:
  command: $command
  param_format: '{name}={value}'
  answer: ^optimum (\S+)
answer_tolerance: 2e-4   # HiGHS stops within 1e-4 of the optimum
