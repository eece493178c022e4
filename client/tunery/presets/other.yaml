# Replace these examples with the solver's own options, each with the solver's own default.
# Leave out gaps, tolerances and limits: a solver that does less looks faster.
heuristic: {values: [greedy, random, hybrid], default: greedy}
restart-interval: {type: integer, range: [10, 10000], default: 100, log: true}
noise: {type: real, range: [0, 1], default: 0.1, when: heuristic != greedy}
# forbidden:
#   - heuristic == random && restart-interval > 1000
