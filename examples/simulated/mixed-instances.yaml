# Four families of instances that prefer different settings.
name: mixed-instances
target:
  simulate:
    seed: 15
    parameters: 40
    headroom: 6
    families: 4
    features: true
    train: 100
    test: 100
    timeout_regions: 1
budget: {solver_time: 10800s}  # about 1,000 runs of the default
