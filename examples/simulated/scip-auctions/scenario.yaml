# A forest fitted to 484 real runs of 126 configurations.
name: scip-auctions
target:
  simulate: runs.csv.gz
space: space.yaml
cutoff: 1.5
budget:
  solver_time: 508
objective: runtime
