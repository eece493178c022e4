target:
  # {params} becomes the parameters and {instance} the instance's path. Add {seed} if the solver takes one.
  command: $command
  param_format: --{name}={value}   # or '-{name} {value}' for two arguments
  # param_formats:                 # exceptions, such as bare flags
  #   presolve: {on: --presolve, off: --no-presolve}
  success_exit_codes: [0]          # SAT solvers use [10, 20]
  # answer: ^s (\w+)               # finds the answer in the output, so that wrong ones are caught
  # cost: ^best (\S+)              # to tune for the quality of solutions, not for time
  # env: {LICENSE_FILE: /path/to/licence}
  # files: [settings.ini]          # each run starts in a private folder that holds these
