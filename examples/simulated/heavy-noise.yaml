# Times vary widely from seed to seed, and one tempting setting brings rare timeouts.
name: heavy-noise
target:
  simulate:
    seed: 16
    parameters: 26
    headroom: 10
    noise: 0.9
    heavy_tail: 0.08
    hardness_spread: 0.7
budget: {solver_time: 13800s}  # about 1,000 runs of the default
