# Five independent parameters, little noise, and a default that most configurations beat.
name: small-poor-default
target:
  simulate:
    seed: 11
    parameters: 5
    important: 3
    conditional: 0
    headroom: 20
    fragility: 2
    interactions: 0
    noise: 0.1
    heavy_tail: 0
    hardness_spread: 0.4
budget: {solver_time: 5600s}  # about 1,000 runs of the default
