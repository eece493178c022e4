# A forest fitted to 1,101 real runs of 589 configurations.
name: minisat-4-sat
target:
  simulate: runs.csv.gz
space: space.yaml
cutoff: 0.6
deterministic: true
budget:
  solver_time: 105
objective: runtime
