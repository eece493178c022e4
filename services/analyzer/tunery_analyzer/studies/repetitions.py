"""What the single repetitions show: paired tests, convergence and overtuning."""

import numpy as np

from tunery_analyzer.document import MISSING, Block, Cell, Section, Table, number_cell, text_cell
from tunery_analyzer.plots.studies import curves, points, spread
from tunery_analyzer.statistics import ALPHA, correlation, wilcoxon
from tunery_analyzer.studies.outcomes import Outcomes, Repeated
from tunery_core.arrays import Floats


def against_baseline(outcomes: list[Outcomes], labels: list[str], baseline: str | None) -> Section:
    others = [label for label in labels if label != baseline]
    if baseline is None or not others:
        return Section("", [])
    rows = [
        [text_cell(one.name), text_cell(label), *_paired(one, repeated, reference)]
        for one in outcomes
        for label in others
        if (repeated := one.repeated(label)) and (reference := one.repeated(baseline))
    ]
    caption = (
        f"Two-sided Wilcoxon tests of the final test costs against those of {baseline} with the same seeds. Each "
        f"is judged on its own at {ALPHA}, so about one in twenty is significant by chance. A test needs six pairs."
    )
    header = ["scenario", "configurator", "outcome", "p", "mean", "baseline mean", "pairs"]
    figures = [
        spread(
            f"repetitions-{number}",
            one.name,
            {
                label: one.sign * one.test[repeated.finals]
                for label, repeated in _present(one, labels).items()
            },
            f"test {one.measure}",
        )
        for number, one in enumerate(outcomes, start=1)
    ]
    blocks: list[Block] = [
        Table("paired-tests", caption, header, rows),
        "A dot for each repetition, and a bar at their median.",
        *filter(None, figures),
    ]
    return Section(f"Against {baseline}", blocks if rows else [])


def _paired(one: Outcomes, repeated: Repeated, reference: Repeated) -> list[Cell]:
    _, own, other = np.intersect1d(repeated.repetitions, reference.repetitions, return_indices=True)
    costs, baseline = one.test[repeated.finals[own]], one.test[reference.finals[other]]
    known = np.isfinite(costs) & np.isfinite(baseline)
    costs, baseline = costs[known], baseline[known]
    test = wilcoxon(costs, baseline)
    if test is None:
        outcome = [text_cell("too few pairs"), MISSING]
    else:
        p_value, lower = test
        word = "undecided" if p_value >= ALPHA else "better" if lower else "worse"
        outcome = [text_cell(word), number_cell(p_value, ".2g")]
    means = [number_cell(one.sign * side.mean()) if len(side) else MISSING for side in (costs, baseline)]
    return [*outcome, *means, number_cell(len(costs), "d")]


def convergence(outcomes: list[Outcomes], labels: list[str], checkpoints: int) -> Section:
    if checkpoints < 2:
        return Section("", [])
    shares = np.linspace(0, 100, checkpoints + 1)
    figures, rows = [], []
    for number, one in enumerate(outcomes, start=1):
        means = {
            label: one.sign * np.append(one.test[0], one.test[repeated.trajectories].mean(axis=0))
            for label, repeated in _present(one, labels).items()
        }
        figures.append(
            curves(f"convergence-{number}", one.name, labels, shares, means, f"test {one.measure}")
        )
        rows += [
            [text_cell(one.name), text_cell(label), *map(number_cell, mean[1:])]
            for label, mean in means.items()
        ]
    header = ["scenario", "configurator", *(f"{share:.0f}%" for share in shares[1:])]
    blocks: list[Block] = [
        "The incumbent's mean test cost over all repetitions, as the budget is spent. All start at the default.",
        *filter(None, figures),
        Table("convergence", "The same in numbers, by share of the budget.", header, rows, folded=True),
    ]
    return Section("Convergence", blocks if rows else [])


def overtuning(outcomes: list[Outcomes], labels: list[str]) -> Section:
    figures, rows = [], []
    for number, one in enumerate(outcomes, start=1):
        found = {label: np.unique(repeated.trajectories) for label, repeated in _present(one, labels).items()}
        if not (one.scenario.has_test and found):
            continue
        pairs = {
            label: (one.sign * one.train[kept], one.sign * one.test[kept]) for label, kept in found.items()
        }
        everything = np.unique(np.concatenate(list(found.values())))
        overall = correlation(one.train[everything], one.test[everything])
        title = one.name if overall is None else f"{one.name} (r = {overall:.2f})"
        axes = f"training {one.measure}", f"test {one.measure}"
        figures.append(points(f"overtuning-{number}", title, labels, pairs, axes))
        own = [_correlation_cell(pairs.get(label)) for label in labels]
        rows.append([text_cell(one.name), number_cell(overall, ".2f"), *own])
    caption = "Pearson's correlation of training and test cost. It takes three different configurations."
    blocks: list[Block] = [
        "A mark for each validated incumbent. Overtuning shows as marks that are good on the training set and "
        "poor on the test set, and so as a low correlation. On a grey line the two are equal.",
        *filter(None, figures),
        Table("overtuning", caption, ["scenario", "all together", *labels], rows),
    ]
    return Section("Overtuning", blocks if rows else [])


def _correlation_cell(pair: tuple[Floats, Floats] | None) -> Cell:
    return number_cell(correlation(*pair) if pair else None, ".2f")


def _present(one: Outcomes, labels: list[str]) -> dict[str, Repeated]:
    return {label: repeated for label in labels if (repeated := one.repeated(label))}
