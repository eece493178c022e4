# Held out: not for developing a configurator. Drawn with seed 20270107.
name: held-out-6
target:
  simulate:
    seed: 436454211
    parameters: 28
    categorical: 0.75
    conditional: 0.35
    headroom: 12
    fragility: 5
    interactions: 0.6
    crash_regions: 1
    timeout_regions: 1
    train: 30
    test: 100
    features: false
    hardness_spread: 1.2
    families: 1
    noise: 0.3
    heavy_tail: 0.02
    misleading: 0.4
budget:
  solver_time: 12200s
