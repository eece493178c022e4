parameters:
  luby: {type: categorical, values: [on, off], default: on}
  rfirst: {type: integer, range: [1, 10000], default: 100, log: true}
  rinc: {type: real, range: [1.1, 4.0], default: 2.0}
  var-decay: {type: real, range: [0.7, 0.999], default: 0.95}
  cla-decay: {type: real, range: [0.9, 0.9999], default: 0.999}
  rnd-init: {type: categorical, values: [on, off], default: off}
  rnd-freq: {type: ordinal, values: ['0', '0.001', '0.01', '0.05'], default: '0'}
  phase-saving: {type: ordinal, values: ['0', '1', '2'], default: '2'}
  ccmin-mode: {type: ordinal, values: ['0', '1', '2'], default: '2'}
  gc-frac: {type: real, range: [0.05, 0.8], default: 0.2}
  pre: {type: categorical, values: [on, off], default: on}
  elim: {type: categorical, values: [on, off], default: on, when: 'pre == "on"'}
  asymm: {type: categorical, values: [on, off], default: off, when: 'pre == "on"'}
  rcheck: {type: categorical, values: [on, off], default: off, when: 'pre == "on"'}
  grow: {type: integer, range: [0, 20], default: 0, when: 'elim == "on"'}
  cl-lim: {type: integer, range: [5, 100], default: 20, log: true, when: 'elim == "on"'}
  sub-lim: {type: integer, range: [100, 10000], default: 1000, log: true, when: 'pre == "on"'}
