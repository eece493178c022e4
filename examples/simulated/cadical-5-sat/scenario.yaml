# A forest fitted to 1,674 real runs of 362 configurations.
name: cadical-5-sat
target:
  simulate: runs.csv.gz
space: space.yaml
cutoff: 1.0
budget:
  solver_time: 139
objective: runtime
