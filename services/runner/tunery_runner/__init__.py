"""The runner: stages files in RAM, runs the solver and measures it."""
