# Held out: not for developing a configurator. Drawn with seed 20270106.
name: held-out-6
target:
  simulate:
    seed: 1052751121
    parameters: 28
    categorical: 0.5
    conditional: 0.35
    headroom: 8
    fragility: 3
    interactions: 0.6
    crash_regions: 2
    timeout_regions: 2
    train: 100
    test: 100
    features: true
    hardness_spread: 1.2
    families: 1
    noise: 0.7
    heavy_tail: 0.05
    misleading: 0.4
budget:
  solver_time: 16500s
