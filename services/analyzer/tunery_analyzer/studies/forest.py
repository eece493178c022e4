"""How well a forest that learns from irace's runs ranks unseen configurations (Pérez Cáceres et al., 2017)."""

from dataclasses import replace

import numpy as np
from scipy import stats

from tunery_analyzer.document import Block, Figure, Section, Table, number_cell, text_cell
from tunery_analyzer.plots.studies import points
from tunery_core.arrays import Floats, unpack
from tunery_core.forest.ensemble import ForestSettings
from tunery_core.forest.evaluation import average_ranks, rank_correlation
from tunery_core.forest.model import PRESETS, TUNED, PerformanceModel
from tunery_core.run_table import Runs
from tunery_core.space import Space
from tunery_proto.studies import ForestExperiments, RunSet, ScenarioResults

FIRST, LAST = STAGES = ["real-first", "real-last"]


class _Bench:
    """One scenario's training and test sets."""

    def __init__(self, scenario: ScenarioResults, seed: int) -> None:
        assert scenario.forest
        data, self.name, self._seed = scenario.forest, scenario.name, seed
        self._space = Space(data.space)
        real = _runs(data.real, scenario)
        self._training = {FIRST: real.only(slice(data.first_runs)), LAST: real}
        sets = {"uniform": data.uniform, FIRST: data.around_first, LAST: data.around_last}
        tests = {name: _runs(runs, scenario) for name, runs in sets.items()}
        self._tests = {name: (runs.vectors, average_ranks(runs)) for name, runs in tests.items()}
        self._predicted: dict[tuple[str, ForestSettings], dict[str, Floats]] = {}

    def pairs(self, stage: str, settings: ForestSettings, around: bool = False) -> tuple[Floats, Floats]:
        """Real average ranks and predicted scores: of uniform configurations, or around that stage's elite."""
        if (stage, settings) not in self._predicted:
            model = PerformanceModel.fit(self._space, self._training[stage], settings, self._seed)
            self._predicted[stage, settings] = {
                name: model.scores(self._tests[name][0]) for name in ("uniform", stage)
            }
        test = stage if around else "uniform"
        return self._tests[test][1], self._predicted[stage, settings][test]


def forest_experiments(scenarios: list[ScenarioResults], plan: ForestExperiments, seed: int) -> Section:
    benches = [_Bench(scenario, seed) for scenario in scenarios]
    default, tuned = PRESETS["default"], replace(TUNED, trees=plan.tuned_trees)
    many = replace(default, trees=plan.tuned_trees)

    def table(
        name: str, caption: str, columns: dict[str, tuple[str, ForestSettings]], around: bool = False
    ) -> list[Block]:
        rows = [
            [text_cell(bench.name)]
            + [
                number_cell(rank_correlation(*bench.pairs(*column, around)), ".3f")
                for column in columns.values()
            ]
            for bench in benches
        ]
        return [Table(f"forest-{name}", caption, ["scenario", *columns], rows)] if columns else []

    presets = {"default": default, "tuned": tuned}
    stages = {f"{stage}, {name}": (stage, preset) for name, preset in presets.items() for stage in STAGES}
    trees = {str(count): (LAST, replace(default, trees=count)) for count in plan.trees}
    splits = {f"{share:g}": (LAST, replace(many, column_share=share)) for share in plan.split_shares}
    samples = {f"{share:g}": (LAST, replace(tuned, sample_share=share)) for share in plan.sample_shares}
    blocks: list[Block] = [
        f"A forest learns from irace's first iteration ({FIRST}) or from its whole search ({LAST}), and then ranks "
        f"{plan.configurations:,} sampled configurations. Each figure is Spearman's correlation of their real "
        "average rank over the instances with the predicted one; there is none where either is constant.",
        *table(
            "stages", f"Uniform configurations, with {default.trees} trees and with {tuned.trees}.", stages
        ),
        *_figures(benches, tuned, around=False),
        *table("trees", f"By the number of trees ({LAST}).", trees),
        *table(
            "split-share", f"By the share of the parameters tried at a split ({many.trees} trees).", splits
        ),
        *table("sample-share", f"By the share of the runs that a tree sees ({tuned.trees} trees).", samples),
        *table(
            "around-elites",
            "Configurations that irace would sample around its best, after the first iteration and the last.",
            {stage: (stage, tuned) for stage in STAGES},
            around=True,
        ),
        *_figures(benches, tuned, around=True),
    ]
    return Section("A forest on irace's runs", blocks)


def _figures(benches: list[_Bench], settings: ForestSettings, around: bool) -> list[Figure]:
    kind, words = ("elite", "around the best") if around else ("uniform", "uniform")
    figures = (
        points(
            f"forest-{kind}-{number}",
            f"{bench.name}: {words}",
            STAGES,
            {stage: _as_places(*bench.pairs(stage, settings, around)) for stage in STAGES},
            ("real place (0 is best)", "predicted place"),
        )
        for number, bench in enumerate(benches, start=1)
    )
    return list(filter(None, figures))


def _as_places(real: Floats, predicted: Floats) -> tuple[Floats, Floats]:
    known = ~np.isnan(real)
    return stats.rankdata(real[known]) - 1, stats.rankdata(predicted[known]) - 1


def _runs(runs: RunSet, scenario: ScenarioResults) -> Runs:
    columns = map(unpack, (runs.vectors, runs.configurations, runs.instances, runs.statuses, runs.costs))
    vectors, configurations, instances, statuses, costs = columns
    return Runs(
        vectors, configurations, instances, statuses, costs, int(instances.max()) + 1, scenario.objective
    )
