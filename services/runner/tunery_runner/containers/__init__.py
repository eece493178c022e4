"""Runs in containers, for `target.image`. Imported only when an engine is to be used."""
