name: helm-test
target:
  command: "{python} solve.py {instance} {x}"
  cost: ^cost (\S+)
space:
  x: {type: real, range: [0, 10], default: 10}
instances:
  train: [instance.txt]
objective: quality
cutoff: 30s
budget: {runs: 30}
configurator: smac3
