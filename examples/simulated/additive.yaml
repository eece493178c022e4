# Each parameter acts on its own.
name: additive
target:
  simulate:
    seed: 12
    parameters: 25
    headroom: 5
    interactions: 0
    forbidden: 1
    crash_regions: 1
budget: {solver_time: 11700s}  # about 1,000 runs of the default
