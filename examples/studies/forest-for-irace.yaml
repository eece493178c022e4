# L. Pérez Cáceres, B. Bischl and T. Stützle, "Evaluating random forest models for irace" (2017), at its own
# numbers of repetitions and trees. Replace the scenarios with yours.
name: A forest for irace
scenarios:
  - {file: ../simulated/quality.yaml, budget: {runs: 5000}}   # in the place of ACOTSP
  - ../simulated/good-default.yaml                            # of CPLEX on Regions 100
  - ../simulated/heavy-noise.yaml                             # of Spear
configurators:
  - irace
  - {name: irace-rf, label: RF best, settings: {selection: best}}
  - {name: irace-rf, label: RF proportional, settings: {selection: proportional}}
  - {name: irace-rf, label: RF uniform, settings: {selection: uniform}}
baseline: irace
repetitions: 20
sample: 1
checkpoints: 10
validation_seeds: 5
forest: true              # 1,000 configurations in each test set, and the paper's three sweeps
