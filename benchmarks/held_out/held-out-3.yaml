# Held out: not for developing a configurator. Drawn with seed 20270107.
name: held-out-3
target:
  simulate:
    seed: 696847267
    parameters: 40
    categorical: 0.5
    conditional: 0.35
    headroom: 3
    fragility: 10
    interactions: 0.3
    crash_regions: 1
    timeout_regions: 1
    train: 30
    test: 100
    features: false
    hardness_spread: 1.2
    families: 1
    noise: 0.4
    heavy_tail: 0
budget:
  solver_time: 7800s
