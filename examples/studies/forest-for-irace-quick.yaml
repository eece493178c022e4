# forest-for-irace.yaml in a few minutes: smaller budgets, forests and test sets.
name: A forest for irace (quick)
scenarios:
  - {file: ../simulated/quality.yaml, budget: {runs: 4000}}
  - ../simulated/good-default.yaml
  - ../simulated/heavy-noise.yaml
configurators:
  - irace
  - {name: irace-rf, label: RF best, settings: {selection: best, trees: 30}}
  - {name: irace-rf, label: RF proportional, settings: {selection: proportional, trees: 30}}
  - {name: irace-rf, label: RF uniform, settings: {selection: uniform, trees: 30}}
baseline: irace
budget_factor: 0.25
repetitions: 20
sample: 1
forest: {configurations: 200, instances: 20, trees: [2, 10, 50, 100, 500], tuned_trees: 200}
