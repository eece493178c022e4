name: kissat
target:
  # For version 4.0.2. Debian's build checks its own proofs unless told not to.
  command: kissat -q -n --check=0 --seed={seed} {params} {instance}
  success_exit_codes: [10, 20]
  answer: ^s (SATISFIABLE|UNSATISFIABLE)
space: space.yaml
instances: {train: train, test: test}
cutoff: 2s
budget: {solver_time: 30}
