# Chapter 3 of M. Anastacio, "Sampling strategies in automated algorithm configuration" (2026), at its own
# numbers of repetitions. Replace the scenarios with yours.
name: Comparing configurators
scenarios:
  - {file: ../simulated/*.yaml, origin: generated}
configurators:
  - {name: roar, label: ROAR}
  - {name: smac2, label: SMAC2}
  - {name: smac3, label: SMAC3}
  - irace
  - {name: gga, label: GGA++, parallel: true, tree_only: true}
  - {name: gps, label: GPS, parallel: true, tree_only: true}
  - {name: paramils, label: ParamILS}
wall_clock: true          # each scenario's solver time becomes time on the clock
repetitions: 24
sample: 8                 # keep the best of 8 runs, or run once on 8 workers
parallel_repetitions: 8
validation_seeds: 5       # these scenarios have few instances, and one timeout weighs much
variations:
  - name: short cutoff
    cutoff_factor: 0.2
    scenarios: [additive, good-default, interactions, misleading]
  - name: discrete        # the chapter asks whether ParamILS's space would help the others
    discrete: true
    configurators: [ROAR, SMAC2, SMAC3, irace]
    scenarios: [additive, good-default, interactions, misleading]
