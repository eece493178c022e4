"""The surrogate: models of the runs so far, and the answers that they give."""
