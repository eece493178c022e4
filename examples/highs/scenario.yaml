# HiGHS on set cover. Write the instances first: python generate.py
name: highs-on-set-cover
target:
  command: '{python} solve_highs.py {instance} random_seed={seed} {params}'
  param_format: '{name}={value}'
  answer: ^optimum (\S+)
space: highs.pcs
instances:
  train: train/*.lp
  test: test/*.lp
cutoff: 10s
budget: {wall_time: 100s}
test_budget: {wall_time: 40s, runs: 120}
