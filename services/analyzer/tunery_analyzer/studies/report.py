"""All the tables and figures of a study."""

from dataclasses import replace

import numpy as np

from tunery_analyzer.comparison import compare
from tunery_analyzer.document import Block, Report, Section, Table, number_cell
from tunery_analyzer.protocol import rank_probabilities
from tunery_analyzer.studies.features import feature_analysis
from tunery_analyzer.studies.outcomes import Outcomes, results_table
from tunery_analyzer.studies.repetitions import against_baseline, convergence, overtuning
from tunery_analyzer.studies.variations import variations
from tunery_core.wording import counted, listed
from tunery_proto.studies import StudyResults
lazy from tunery_analyzer.studies.forest import forest_experiments  # numba is slow to load


def study_report(study: StudyResults) -> Report:
    outcomes = [Outcomes(study, scenario) for scenario in study.scenarios]
    measured = [one for one in outcomes if np.isfinite(one.test).any()]
    labels = [contender.label for contender in study.contenders]
    notes = _notes(study, [one.name for one in outcomes if one not in measured])
    if not measured:
        verdict = "No configuration gave a result on every instance."
        return Report(study.name, verdict, [], notes, {"verdict": verdict, "notes": notes})
    tree_shaped = np.array([one.scenario.tree_shaped for one in measured])
    report = compare(study.name, results_table(measured, labels, notes), ("tree-shaped", tree_shaped))
    results, *others = report.sections
    sections = [
        replace(results, blocks=[_what_a_result_is(study), *results.blocks]),
        *others,
        against_baseline(measured, labels, study.baseline),
        convergence(measured, labels, study.checkpoints),
        overtuning(measured, labels),
        feature_analysis(measured, labels),
        variations(measured, labels, study.variations),
        _forest(study),
        Section("The protocol", _protocol(study)),
    ]
    findings = report.findings | {
        table.name.replace("-", "_"): table.records()
        for section in sections[len(report.sections) :]
        for table in section.blocks
        if isinstance(table, Table)
    }
    return replace(report, sections=[section for section in sections if section.blocks], findings=findings)


def _notes(study: StudyResults, unmeasured: list[str]) -> list[str]:
    notes = list(study.notes)
    if study.simulated:
        notes.append("The solvers are simulated: this shows how the configurators fare on those models.")
    if untested := [scenario.name for scenario in study.scenarios if not scenario.has_test]:
        notes.append(f"Without test instances, the results on {listed(untested)} are optimistic.")
    if unmeasured:
        notes.append(
            f"Left out, since no configuration gave a result on every instance: {listed(unmeasured)}."
        )
    for scenario in study.scenarios:
        if failed := [search for search in scenario.searches if not search.trajectory]:
            first = failed[0]
            notes.append(
                f"On {scenario.name}, {len(failed)} of {len(scenario.searches)} searches failed and are left "
                f"out. The first was job {first.job} ({first.contender}): {first.failure}"
            )
    return notes


def _what_a_result_is(study: StudyResults) -> str:
    kept = f", if the best of {study.sample} by training cost is kept" if study.sample > 1 else ""
    text = (
        "Each figure is a mean over the test instances: of the penalised time, or of the quality. It is the "
        f"median over {counted(study.repetitions, 'repetition')}{kept}."
    )
    if parallel := [contender.label for contender in study.contenders if contender.parallel]:
        text += (
            f" For {listed(parallel)} it is that of a bootstrap over "
            f"{counted(study.parallel_repetitions, 'repetition')} on {counted(study.sample, 'worker')}, "
            "in which each is equally likely."
        )
    return text


def _protocol(study: StudyResults) -> list[Block]:
    if not 1 < study.sample < study.repetitions:
        return []
    chances = rank_probabilities(study.repetitions, study.sample)[: study.repetitions - study.sample + 1]
    rows = [
        [number_cell(place, "d"), number_cell(chance, ".6f", bar=chance / chances[0])]
        for place, chance in enumerate(chances, start=1)
    ]
    caption = (
        f"The exact chance that a repetition is the best of {study.sample} drawn from {study.repetitions}, by "
        "its place on the training set. The others are never kept."
    )
    return [Table("protocol", caption, ["place", "chance"], rows)]


def _forest(study: StudyResults) -> Section:
    data = {scenario.name: scenario for scenario in study.scenarios if scenario.forest}
    if not (study.forest and data):
        return Section("", [])
    return forest_experiments(list(data.values()), study.forest, study.seed)
