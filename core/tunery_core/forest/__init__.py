"""The random forest, and the model of a solver's performance that is built on it.

Importing any module here loads numba, which takes a moment: do it where the first model is needed.
"""
