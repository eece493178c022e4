# Held out: not for developing a configurator. Drawn with seed 20270106.
name: held-out-1
target:
  simulate:
    seed: 464397060
    parameters: 28
    categorical: 0.75
    conditional: 0.1
    headroom: 3
    fragility: 10
    interactions: 0
    crash_regions: 1
    timeout_regions: 0
    train: 100
    test: 100
    features: false
    hardness_spread: 1.2
    families: 1
    noise: 0.3
    heavy_tail: 0.05
budget:
  solver_time: 14100s
