parameters:
  configuration: {type: categorical, values: [auto, frumpy, jumpy, tweety, handy, crafty, trendy], default: auto}
  sat-prepro: {type: categorical, values: [preset, no, '2,iter=10,occ=25', '3,iter=20,occ=50'], default: preset}
  heuristic: {type: categorical, values: [preset, Berkmin, Vmtf, 'Vsids,85', 'Vsids,92', 'Vsids,95', 'Vsids,99'], default: preset}
  score-res: {type: categorical, values: [preset, min, set, multiset], default: preset}
  sign-def: {type: categorical, values: [preset, asp, pos, neg, rnd], default: preset}
  save-progress: {type: categorical, values: [preset, 0, 1, 20, 180], default: preset}
  restarts: {type: categorical, values: [preset, no, 'L,32', 'L,256', 'L,2048', 'x,100,1.5', 'x,1000,1.1', 'D,50,0.8', 'D,100,0.7'], default: preset}
  deletion: {type: categorical, values: [preset, 'basic,50', 'basic,75', 'sort,50,lbd', 'ipSort,75,mixed', 'ipHeap,30,lbd'], default: preset}
  del-glue: {type: categorical, values: [preset, 0, 2, 4, 6], default: preset}
  strengthen: {type: categorical, values: [preset, no, local, recursive], default: preset}
  otfs: {type: categorical, values: [preset, 0, 1, 2], default: preset}
  update-lbd: {type: categorical, values: [preset, no, less, glucose, pseudo], default: preset}
  reverse-arcs: {type: categorical, values: [preset, 0, 1, 2, 3], default: preset}
  contraction: {type: categorical, values: [preset, no, 100, 250], default: preset}
