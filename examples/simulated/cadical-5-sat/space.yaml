parameters:
  phase: {type: categorical, values: ['true', 'false'], default: 'true'}
  rephase: {type: categorical, values: ['true', 'false'], default: 'true'}
  lucky: {type: categorical, values: ['true', 'false'], default: 'true'}
  walk: {type: categorical, values: ['true', 'false'], default: 'true'}
  walknonstable: {type: categorical, values: ['true', 'false'], default: 'true', when: 'walk == "true"'}
  forcephase: {type: categorical, values: ['true', 'false'], default: 'false'}
  walkredundant: {type: categorical, values: ['true', 'false'], default: 'false', when: 'walk == "true"'}
  rephaseint: {type: integer, range: [10, 100000], default: 1000, log: true, when: 'rephase == "true"'}
  walkreleff: {type: integer, range: [1, 100000], default: 20, log: true, when: 'walk == "true"'}
  walkmineff: {type: integer, range: [1000, 10000000], default: 100000, log: true, when: 'walk == "true"'}
  target: {type: ordinal, values: ['0', '1', '2'], default: '1'}
  restart: {type: categorical, values: ['true', 'false'], default: 'true'}
  restartreusetrail: {type: categorical, values: ['true', 'false'], default: 'true', when: 'restart == "true"'}
  stabilize: {type: categorical, values: ['true', 'false'], default: 'true'}
  stabilizeonly: {type: categorical, values: ['true', 'false'], default: 'false', when: 'stabilize == "true"'}
  restartint: {type: integer, range: [1, 1000], default: 2, log: true, when: 'restart == "true"'}
  restartmargin: {type: integer, range: [0, 50], default: 10, when: 'restart == "true"'}
  stabilizeint: {type: integer, range: [100, 100000], default: 1000, log: true, when: 'stabilize == "true"'}
  reluctant: {type: integer, range: [64, 16384], default: 1024, log: true, when: 'stabilize == "true"'}
  chrono: {type: ordinal, values: ['0', '1', '2'], default: '1'}
  score: {type: categorical, values: ['true', 'false'], default: 'true'}
  bumpreason: {type: categorical, values: ['true', 'false'], default: 'true'}
  minimize: {type: categorical, values: ['true', 'false'], default: 'true'}
  eagersubsume: {type: categorical, values: ['true', 'false'], default: 'true'}
  scorefactor: {type: integer, range: [800, 999], default: 950, when: 'score == "true"'}
  bumpreasondepth: {type: integer, range: [1, 3], default: 1, when: 'bumpreason == "true"'}
  shrink: {type: ordinal, values: ['0', '1', '2', '3'], default: '3'}
  reduceint: {type: integer, range: [10, 10000], default: 300, log: true}
  reducetarget: {type: integer, range: [10, 95], default: 75}
  reducetier1glue: {type: integer, range: [1, 5], default: 2}
  reducetier2glue: {type: integer, range: [3, 12], default: 6}
  elim: {type: categorical, values: ['true', 'false'], default: 'true'}
  probe: {type: categorical, values: ['true', 'false'], default: 'true'}
  subsume: {type: categorical, values: ['true', 'false'], default: 'true'}
  vivify: {type: categorical, values: ['true', 'false'], default: 'true'}
  ternary: {type: categorical, values: ['true', 'false'], default: 'true'}
  decompose: {type: categorical, values: ['true', 'false'], default: 'true'}
  block: {type: categorical, values: ['true', 'false'], default: 'false'}
  cover: {type: categorical, values: ['true', 'false'], default: 'false'}
  elimint: {type: integer, range: [200, 100000], default: 2000, log: true, when: 'elim == "true"'}
  probeint: {type: integer, range: [500, 100000], default: 5000, log: true, when: 'probe == "true"'}
  subsumeint: {type: integer, range: [1000, 100000], default: 10000, log: true, when: 'subsume == "true"'}
  vivifyreleff: {type: integer, range: [1, 1000], default: 20, log: true, when: 'vivify == "true"'}
