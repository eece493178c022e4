"""Everything that turns a user's files into a job."""

from tunery_core.scenario.loading import Scenario, load_scenario, scenario_from_mapping

__all__ = ["Scenario", "load_scenario", "scenario_from_mapping"]
