# Held out: not for developing a configurator. Drawn with seed 20270107.
name: held-out-2
target:
  simulate:
    seed: 1476208997
    parameters: 40
    categorical: 0.75
    conditional: 0.2
    headroom: 3
    fragility: 5
    interactions: 0.2
    crash_regions: 2
    timeout_regions: 1
    train: 100
    test: 100
    features: true
    hardness_spread: 0.8
    families: 1
    noise: 0.4
    heavy_tail: 0.02
budget:
  solver_time: 8100s
