# comparing-configurators.yaml in a few minutes: fewer scenarios and repetitions, and a quarter of the budget.
name: Comparing configurators (quick)
scenarios:
  - ../simulated/additive.yaml
  - ../simulated/good-default.yaml
  - ../simulated/heavy-noise.yaml
  - ../simulated/interactions.yaml
  - ../simulated/misleading.yaml
  - ../simulated/small-poor-default.yaml
  - ../simulated/unbeatable.yaml
configurators:
  - {name: roar, label: ROAR}
  - {name: smac2, label: SMAC2}
  - {name: smac3, label: SMAC3}
  - irace
  - {name: gga, label: GGA++, parallel: true, tree_only: true}
  - {name: gps, label: GPS, parallel: true, tree_only: true}
  - {name: paramils, label: ParamILS}
wall_clock: true
budget_factor: 0.25
repetitions: 6
sample: 3
parallel_repetitions: 4
variations:
  - name: short cutoff
    cutoff_factor: 0.2
    scenarios: [interactions]
