polar: {values: [auto, true, false, rnd, stable], default: auto}
restart: {values: [auto, geom, glue, luby], default: auto}
branchstr: {values: [vmtf+vsids, vsids+vmtf, vsids, vmtf], default: vmtf+vsids}
rstfirst: {type: integer, range: [10, 2000], log: true, default: 100}
gluehist: {type: integer, range: [10, 500], log: true, default: 50}
blockingglue: {values: [0, 1], default: 1}
lwrbndblkrest: {type: integer, range: [100, 100000], log: true, default: 10000, when: blockingglue == 1}
locgmult: {type: real, range: [0.5, 1], default: 0.8}
ratiogluegeom: {type: real, range: [0.5, 20], log: true, default: 5}
updateglueonanalysis: {values: [0, 1], default: 1}
diffdeclevelchrono: {type: integer, range: [-1, 100], default: 20}
gluecut0: {type: integer, range: [1, 6], default: 3}
gluecut1: {type: integer, range: [3, 12], default: 6}
adjustglue: {type: real, range: [0.1, 1], default: 0.7}
everylev1: {type: integer, range: [500, 50000], log: true, default: 10000}
everylev2: {type: integer, range: [500, 50000], log: true, default: 15000}
lev1usewithin: {type: integer, range: [1000, 200000], log: true, default: 70000}
recur: {values: [0, 1], default: 1}
moreminim: {values: [0, 1], default: 1}
moremoreminim: {values: [0, 1, 2], default: 2}
moremorealways: {values: [0, 1], default: 0}
decbased: {values: [0, 1], default: 1}
schedsimp: {values: [0, 1], default: 1}
presimp: {values: [0, 1], default: 0}
confbtwsimp: {type: integer, range: [1000, 200000], log: true, default: 40000}
confbtwsimpinc: {type: real, range: [1, 3], default: 1.4}
occsimp: {values: [0, 1], default: 1}
varelim: {values: [0, 1], default: 1, when: occsimp == 1}
bva: {values: [0, 1], default: 1, when: occsimp == 1}
tern: {values: [0, 1], default: 1, when: occsimp == 1}
xor: {values: [0, 1], default: 1}
intree: {values: [0, 1], default: 1}
scc: {values: [0, 1], default: 1}
sls: {values: [0, 1], default: 1}
slstype: {values: [ccnr, walksat, yalsat, ccnr_yalsat], default: ccnr, when: sls == 1}
distill: {values: [0, 1], default: 1}
distillminconf: {type: integer, range: [1000, 100000], log: true, default: 10000, when: distill == 1}
