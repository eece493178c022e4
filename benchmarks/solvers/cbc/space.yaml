gomoryCuts: {values: [off, on, root, ifmove, forceOn], default: ifmove}
knapsackCuts: {values: [off, on, root, ifmove, forceOn], default: ifmove}
probingCuts: {values: [off, on, root, ifmove, forceOn], default: on}
cliqueCuts: {values: [off, on, root, ifmove], default: ifmove}
mixedIntegerRoundingCuts: {values: [off, on, root, ifmove], default: ifmove}
flowCoverCuts: {values: [off, on, root, ifmove], default: ifmove}
twoMirCuts: {values: [auto, off, on, root, ifmove], default: auto}
zeroHalfCuts: {values: [off, on, root, ifmove], default: ifmove}
liftAndProjectCuts: {values: [off, root, ifmove], default: off}
reduceAndSplitCuts: {values: [off, root, ifmove], default: off}
preprocess: {values: [off, on, equal, sos, trysos], default: sos}
feasibilityPump: {values: [off, on], default: on}
passFeasibilityPump: {type: integer, range: [1, 200], log: true, default: 30, when: feasibilityPump == on}
Rins: {values: [off, on, often], default: on}
Rens: {values: [off, on], default: off}
roundingHeuristic: {values: [off, on], default: on}
DivingCoefficient: {values: [off, on], default: on}
nodeStrategy: {values: [hybrid, fewest, depth, upfewest, downfewest, updepth, downdepth], default: fewest}
costStrategy: {values: [off, priorities, columnOrder, length], default: off}
strongBranching: {type: integer, range: [0, 30], default: 5}
trustPseudoCosts: {type: integer, range: [0, 30], default: 5}
passCuts: {values: [auto, 1, 2, 5, 10, 20, 50], default: auto}
