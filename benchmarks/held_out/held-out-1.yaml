# Held out: not for developing a configurator. Drawn with seed 20270107.
name: held-out-1
target:
  simulate:
    seed: 1744017820
    parameters: 28
    categorical: 0.5
    conditional: 0.35
    headroom: 5
    fragility: 10
    interactions: 0.3
    crash_regions: 0
    timeout_regions: 1
    train: 30
    test: 100
    features: false
    hardness_spread: 1.2
    families: 3
    noise: 0.4
    heavy_tail: 0.05
budget:
  solver_time: 11500s
