# Held out: not for developing a configurator. Drawn with seed 20270106.
name: held-out-2
target:
  simulate:
    seed: 866017538
    parameters: 14
    categorical: 0.75
    conditional: 0.1
    headroom: 8
    fragility: 10
    interactions: 0.2
    crash_regions: 2
    timeout_regions: 1
    train: 100
    test: 100
    features: false
    hardness_spread: 0.5
    families: 1
    noise: 0.4
    heavy_tail: 0.02
budget:
  solver_time: 7400s
