# An anytime solver, tuned for the quality of its result.
name: quality
target:
  simulate:
    seed: 21
    parameters: 12
    headroom: 10
    noise: 0.25
    heavy_tail: 0
objective: quality
budget: {runs: 1000}
