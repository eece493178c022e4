name: cbc
target:
  command: cbc {instance} -randomCbcSeed {seed} {params} -solve
  param_format: -{name} {value}
  # cbc shows 20 and root as these two defaults, but passing those values changes its search.
  param_formats:
    passCuts: {auto: ''}
    twoMirCuts: {auto: ''}
  answer: ^Result - Optimal solution found\s+Objective value:\s+(\S+)
space: space.yaml
instances: {train: train, test: test}
cutoff: 2s
budget: {solver_time: 30}
