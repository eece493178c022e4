backbone: {values: [0, 1, 2], default: 1}
bumpreasons: {values: [0, 1], default: 1}
chrono: {values: [0, 1], default: 1}
compact: {values: [0, 1], default: 1}
congruence: {values: [0, 1], default: 1}
decay: {type: integer, range: [5, 200], log: true, default: 50}
eagersubsume: {values: [0, 1, 2, 3, 4], default: 4}
eliminate: {values: [0, 1], default: 1}
emafast: {type: integer, range: [10, 330], log: true, default: 33}
emaslow: {type: integer, range: [10000, 1000000], log: true, default: 100000}
factor: {values: [0, 1], default: 1}
fastel: {values: [0, 1], default: 1}
forcephase: {values: [0, 1], default: 0}
jumpreasons: {values: [0, 1], default: 1}
lucky: {values: [0, 1], default: 1}
minimize: {values: [0, 1], default: 1}
modeinit: {type: integer, range: [100, 10000], log: true, default: 1000}
modeint: {type: integer, range: [100, 10000], log: true, default: 1000}
otfs: {values: [0, 1], default: 1}
phase: {values: [0, 1], default: 1}
phasesaving: {values: [0, 1], default: 1}
preprocess: {values: [0, 1], default: 1}
probe: {values: [0, 1], default: 1}
promote: {values: [0, 1], default: 1}
randec: {values: [0, 1], default: 1}
reduceinit: {type: integer, range: [100, 10000], log: true, default: 1000}
reduceint: {type: integer, range: [100, 10000], log: true, default: 1000}
reducelow: {type: integer, range: [50, 1000], log: true, default: 500}
reluctantint: {type: integer, range: [102, 10240], log: true, default: 1024}
reorder: {values: [0, 1, 2], default: 2}
rephaseinit: {type: integer, range: [100, 10000], log: true, default: 1000}
rephaseint: {type: integer, range: [100, 10000], log: true, default: 1000}
restartint: {type: integer, range: [1, 100], log: true, default: 1}
restartmargin: {type: integer, range: [0, 25], default: 10}
restartreusetrail: {values: [0, 1], default: 1}
shrink: {values: [0, 1, 2, 3], default: 3}
stable: {values: [0, 1, 2], default: 1}
target: {values: [0, 1, 2], default: 1}
tier1: {type: integer, range: [1, 20], log: true, default: 2}
tier2: {type: integer, range: [1, 60], log: true, default: 6}
tumble: {values: [0, 1], default: 1}
walkeffort: {type: integer, range: [5, 500], log: true, default: 50}
walkinitially: {values: [0, 1], default: 0}
warmup: {values: [0, 1], default: 1}
eliminatebound: {type: integer, range: [1, 160], log: true, default: 16, when: eliminate == 1}
eliminateeffort: {type: integer, range: [10, 1000], log: true, default: 100, when: eliminate == 1}
eliminateinit: {type: integer, range: [50, 5000], log: true, default: 500, when: eliminate == 1}
eliminateint: {type: integer, range: [50, 5000], log: true, default: 500, when: eliminate == 1}
eliminaterounds: {type: integer, range: [1, 20], log: true, default: 2, when: eliminate == 1}
extract: {values: [0, 1], default: 1, when: eliminate == 1}
forward: {values: [0, 1], default: 1, when: eliminate == 1}
chronolevels: {type: integer, range: [10, 1000], log: true, default: 100, when: chrono == 1}
randecinit: {type: integer, range: [50, 5000], log: true, default: 500, when: randec == 1}
randecint: {type: integer, range: [50, 5000], log: true, default: 500, when: randec == 1}
bumpreasonslimit: {type: integer, range: [1, 100], log: true, default: 10, when: bumpreasons == 1}
probeinit: {type: integer, range: [10, 1000], log: true, default: 100, when: probe == 1}
probeint: {type: integer, range: [10, 1000], log: true, default: 100, when: probe == 1}
substitute: {values: [0, 1], default: 1, when: probe == 1}
sweep: {values: [0, 1], default: 1, when: probe == 1}
transitive: {values: [0, 1], default: 1, when: probe == 1}
vivify: {values: [0, 1], default: 1, when: probe == 1}
vivifyeffort: {type: integer, range: [10, 1000], log: true, default: 100, when: vivify == 1}
sweepeffort: {type: integer, range: [10, 1000], log: true, default: 100, when: sweep == 1}
