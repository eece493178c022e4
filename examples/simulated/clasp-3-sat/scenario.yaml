# A forest fitted to 1,062 real runs of 546 configurations.
name: clasp-3-sat
target:
  simulate: runs.csv.gz
space: space.yaml
cutoff: 0.6
deterministic: true
budget:
  solver_time: 92
objective: runtime
