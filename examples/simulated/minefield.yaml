# Deep conditions, forbidden pairs, and many settings that crash or never finish.
name: minefield
target:
  simulate:
    seed: 18
    parameters: 50
    headroom: 8
    conditional: 0.5
    forbidden: 5
    crash_regions: 5
    timeout_regions: 4
budget: {solver_time: 10200s}  # about 1,000 runs of the default
