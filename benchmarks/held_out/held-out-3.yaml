# Held out: not for developing a configurator. Drawn with seed 20270106.
name: held-out-3
target:
  simulate:
    seed: 172572470
    parameters: 14
    categorical: 0.75
    conditional: 0.2
    headroom: 12
    fragility: 3
    interactions: 0.2
    crash_regions: 1
    timeout_regions: 1
    train: 30
    test: 100
    features: true
    hardness_spread: 0.5
    families: 1
    noise: 0.4
    heavy_tail: 0.02
budget:
  solver_time: 6300s
