"""Each variation beside the base: another cutoff, budget, space or setting."""

import numpy as np

from tunery_analyzer.document import Block, Section, Table, number_cell, text_cell
from tunery_analyzer.studies.outcomes import Outcomes
from tunery_proto.studies import BASE, Variation


def variations(outcomes: list[Outcomes], labels: list[str], chosen: tuple[Variation, ...]) -> Section:
    blocks: list[Block] = []
    for number, variation in enumerate(chosen, start=1):
        varied = [one for one in outcomes if any(one.repeated(label, variation.name) for label in labels)]
        columns = [label for label in labels if any(one.repeated(label, variation.name) for one in varied)]
        if varied:
            blocks += _beside_base(f"variation-{number}", variation.name, varied, columns)
    return Section("Variations", blocks)


def _beside_base(name: str, variation: str, outcomes: list[Outcomes], labels: list[str]) -> list[Block]:
    sides = (BASE.name, variation)
    costs = np.array(
        [[[one.expected(label, one.test, side) for label in labels] for side in sides] for one in outcomes]
    )
    wins = costs < costs[:, ::-1]
    rows = [
        [text_cell(one.name), text_cell(side)]
        + [
            number_cell(one.sign * cost, best=bool(win))
            for cost, win in zip(costs[at, which], wins[at, which], strict=True)
        ]
        for at, one in enumerate(outcomes)
        for which, side in enumerate(sides)
    ]
    tally = [
        [text_cell(outcome), *(number_cell(count, "d") for count in wins[:, side].sum(axis=0).tolist())]
        for outcome, side in (("better", 1), ("worse", 0))
    ]
    caption = (
        f"{variation}: expected test results, all validated under the scenario's own cutoff. The better of each "
        "pair is underlined; that is no test."
    )
    summary = f"On how many scenarios {variation} is better or worse than the base."
    return [
        Table(name, caption, ["scenario", "variation", *labels], rows),
        Table(f"{name}-tally", summary, ["outcome", *labels], tally),
    ]
