# Most of the gain takes two or three changes at once.
name: interactions
target:
  simulate:
    seed: 13
    parameters: 30
    important: 10
    headroom: 10
    interactions: 0.8
    forbidden: 2
    features: true
budget: {solver_time: 11300s}  # about 1,000 runs of the default
