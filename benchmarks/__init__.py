"""Experiments that make the figures in docs/figures.md."""
