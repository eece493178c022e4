# The shortest tours in a fixed number of moves. Write the instances first: python generate.py
name: tsp-heuristic
target:
  command: python solve.py {instance} --seed={seed} {params}
  cost: ^length (\S+)
space:
  start: {values: [random, nearest], default: random}
  partner: {values: [any, near], default: any}
  neighbours: {type: integer, range: [2, 50], default: 20, log: true, when: partner == near}
  accept: {values: [descent, annealing, threshold], default: descent}
  temperature: {type: real, range: [1, 1000], default: 100, log: true, when: accept == annealing}
  cooling: {type: real, range: [0.001, 1], default: 0.01, log: true, when: accept == annealing}
  threshold: {type: real, range: [1, 500], default: 50, log: true, when: accept == threshold}
instances:
  train: train
  test: test
objective: quality
cutoff: 10s
budget: {runs: 400}
