# Held out: not for developing a configurator. Drawn with seed 20270106.
name: held-out-4
target:
  simulate:
    seed: 379502753
    parameters: 90
    categorical: 0.3
    conditional: 0.1
    headroom: 8
    fragility: 10
    interactions: 0.6
    crash_regions: 2
    timeout_regions: 0
    train: 100
    test: 100
    features: true
    hardness_spread: 1.2
    families: 3
    noise: 0.3
    heavy_tail: 0.05
budget:
  solver_time: 16700s
