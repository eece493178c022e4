"""Tunery finds the settings that make a solver fastest."""
