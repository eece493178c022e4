"""Models that stand in for a solver."""

from tunery_core.simulation.loading import load_model
from tunery_core.simulation.model import SimulatedRun, SolverModel
from tunery_core.simulation.scenario import SimulatedScenario, simulated_scenario

__all__ = ["SimulatedRun", "SimulatedScenario", "SolverModel", "load_model", "simulated_scenario"]
