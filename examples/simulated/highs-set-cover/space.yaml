parameters:
  presolve: {type: categorical, values: [choose, off], default: choose}
  mip_root_presolve_only: {type: categorical, values: ['true', 'false'], default: 'false', when: 'presolve == "choose"'}
  mip_lifting_for_probing: {type: ordinal, values: ['-1', '0', '1'], default: '-1', when: 'presolve == "choose"'}
  mip_detect_symmetry: {type: categorical, values: ['true', 'false'], default: 'true'}
  mip_allow_restart: {type: categorical, values: ['true', 'false'], default: 'true', when: 'presolve == "choose"'}
  mip_heuristic_effort: {type: real, range: [0.0, 1.0], default: 0.05}
  mip_heuristic_run_feasibility_jump: {type: categorical, values: ['true', 'false'], default: 'true'}
  mip_heuristic_run_rins: {type: categorical, values: ['true', 'false'], default: 'true'}
  mip_heuristic_run_rens: {type: categorical, values: ['true', 'false'], default: 'true'}
  mip_heuristic_run_root_reduced_cost: {type: categorical, values: ['true', 'false'], default: 'true'}
  mip_heuristic_run_zi_round: {type: categorical, values: ['true', 'false'], default: 'false'}
  mip_heuristic_run_shifting: {type: categorical, values: ['true', 'false'], default: 'false'}
  mip_allow_cut_separation_at_nodes: {type: categorical, values: ['true', 'false'], default: 'true'}
  mip_lp_age_limit: {type: integer, range: [1, 100], default: 10, log: true}
  mip_pool_age_limit: {type: integer, range: [1, 1000], default: 30, log: true}
  mip_pool_soft_limit: {type: integer, range: [1, 100000], default: 10000, log: true}
  mip_pscost_minreliable: {type: integer, range: [0, 16], default: 8}
