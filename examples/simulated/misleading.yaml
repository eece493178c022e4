# What helps on the cheap instances hurts on the hard ones.
name: misleading
target:
  simulate:
    seed: 14
    parameters: 20
    important: 8
    headroom: 8
    misleading: 0.7
    hardness_spread: 1.3
budget: {solver_time: 11500s}  # about 1,000 runs of the default
