"""A third way to answer run requests: a model, on a virtual clock."""
