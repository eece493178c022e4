"""A job from its first run to its verdict."""
