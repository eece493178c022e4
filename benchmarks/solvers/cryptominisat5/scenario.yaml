name: cryptominisat5
target:
  command: cryptominisat5 --verb=0 --printsol=0 --random={seed} {params} {instance}
  success_exit_codes: [10, 20]
  answer: ^s (SATISFIABLE|UNSATISFIABLE)
  param_formats:
    # --restart has no default that can be spelt: "auto" leaves the option out.
    restart: {auto: ''}
space: space.yaml
instances: {train: train, test: test}
cutoff: 2s
budget: {solver_time: 30}
