"""One module per configurator. What several of them need is in `shared`."""
