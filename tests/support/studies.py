"""Small studies for tests."""

from tests.support.commands import PROJECT

SIMULATED = PROJECT / "examples/simulated"
_LANDSCAPE = (
    "seed: 3, parameters: 4, important: 3, headroom: 10, noise: 0.1, conditional: 0, train: 6, test: 6"
)


def write_study(folder, text):
    """Beside it are two simulated scenarios, timed.yaml and quality.yaml."""
    for name, objective in (("timed", "runtime"), ("quality", "quality")):
        scenario = f"name: {name}\ntarget: {{simulate: {{{_LANDSCAPE}}}}}\nobjective: {objective}\n"
        (folder / f"{name}.yaml").write_text(scenario + "budget: {runs: 200}\n")
    (folder / "study.yaml").write_text(text)
    return folder / "study.yaml"
