"""`tunery check`: trying a scenario's default on a few instances, and what that says about the scenario."""
