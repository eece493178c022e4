# Held out: not for developing a configurator. Drawn with seed 20270106.
name: held-out-5
target:
  simulate:
    seed: 1096520901
    parameters: 60
    categorical: 0.3
    conditional: 0.1
    headroom: 3
    fragility: 3
    interactions: 0.3
    crash_regions: 0
    timeout_regions: 0
    train: 100
    test: 100
    features: true
    hardness_spread: 1
    families: 1
    noise: 0.3
    heavy_tail: 0.05
    misleading: 0.7
budget:
  solver_time: 12800s
