# Nothing beats the default.
name: unbeatable
target:
  simulate:
    seed: 20
    parameters: 30
    headroom: 1
    fragility: 4
    noise: 0.5
    crash_regions: 1
budget: {solver_time: 10200s}  # about 1,000 runs of the default
