parameters:
  presolving: {type: categorical, values: [default, aggressive, fast, off], default: default}
  'presolving/maxrestarts': {type: ordinal, values: ['0', '1', '5', '-1'], default: '-1', when: 'presolving == "default"'}
  heuristics: {type: categorical, values: [default, aggressive, fast, off], default: default}
  separating: {type: categorical, values: [default, aggressive, fast, off], default: default}
  'separating/maxrounds': {type: ordinal, values: ['0', '1', '5', '-1'], default: '-1', when: 'separating == "default"'}
  'separating/maxroundsroot': {type: ordinal, values: ['0', '1', '5', '20', '-1'], default: '-1', when: 'separating == "default"'}
  'separating/maxstallroundsroot': {type: integer, range: [1, 20], default: 10, log: true, when: 'separating == "default"'}
  'separating/maxcuts': {type: integer, range: [10, 1000], default: 100, log: true, when: 'separating == "default"'}
  'separating/maxcutsroot': {type: integer, range: [10, 5000], default: 2000, log: true, when: 'separating == "default"'}
  branching: {type: categorical, values: [default, pscost, inference, mostinf, fullstrong], default: default}
  'branching/scorefunc': {type: categorical, values: [p, s, q], default: p}
  'branching/relpscost/maxreliable': {type: real, range: [1.0, 10.0], default: 5.0, when: 'branching == "default"'}
  'branching/relpscost/maxlookahead': {type: integer, range: [1, 20], default: 9, log: true, when: 'branching == "default"'}
  'branching/relpscost/initcand': {type: integer, range: [1, 200], default: 100, log: true, when: 'branching == "default"'}
  nodeselection: {type: categorical, values: [default, bfs, dfs, hybridestim, restartdfs], default: default}
  'nodeselection/childsel': {type: categorical, values: [h, d, u, p, i, l, r], default: h}
  'lp/pricing': {type: categorical, values: [l, a, f, p, s, q, d], default: l}
  'lp/scaling': {type: ordinal, values: ['0', '1', '2'], default: '1'}
  'conflict/enable': {type: categorical, values: ['true', 'false'], default: 'true'}
