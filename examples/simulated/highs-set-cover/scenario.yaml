# A forest fitted to 923 real runs of 204 configurations.
name: highs-set-cover
target:
  simulate: runs.csv.gz
space: space.yaml
cutoff: 1.5
budget:
  solver_time: 228
objective: runtime
