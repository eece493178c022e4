# Two hundred parameters, of which twelve matter.
name: large
target:
  simulate:
    seed: 19
    parameters: 200
    important: 12
    headroom: 8
    fragility: 15
    conditional: 0.3
    crash_regions: 2
    timeout_regions: 2
budget: {solver_time: 10200s}  # about 1,000 runs of the default
