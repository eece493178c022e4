# Mostly switches, as in a MIP solver. The default is hard to beat, and random settings time out.
name: good-default
target:
  simulate:
    seed: 17
    parameters: 74
    important: 14
    categorical: 0.8
    conditional: 0.1
    headroom: 2
    fragility: 40
    timeout_regions: 2
    crash_regions: 1
budget: {solver_time: 10700s}  # about 1,000 runs of the default
