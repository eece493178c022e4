# Held out: not for developing a configurator. Drawn with seed 20270107.
name: held-out-4
target:
  simulate:
    seed: 1459455418
    parameters: 14
    categorical: 0.5
    conditional: 0.2
    headroom: 8
    fragility: 10
    interactions: 0.8
    crash_regions: 0
    timeout_regions: 1
    train: 50
    test: 100
    features: false
    hardness_spread: 0.5
    families: 1
    noise: 0.3
    heavy_tail: 0.02
budget:
  solver_time: 6600s
