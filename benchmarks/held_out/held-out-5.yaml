# Held out: not for developing a configurator. Drawn with seed 20270107.
name: held-out-5
target:
  simulate:
    seed: 1807308903
    parameters: 60
    categorical: 0.5
    conditional: 0.2
    headroom: 8
    fragility: 5
    interactions: 0
    crash_regions: 1
    timeout_regions: 0
    train: 30
    test: 100
    features: false
    hardness_spread: 1
    families: 1
    noise: 0.15
    heavy_tail: 0.02
    misleading: 0.4
budget:
  solver_time: 6500s
