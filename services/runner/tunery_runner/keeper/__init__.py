"""The keeper: a small process that starts one run at a time, limits it, measures it and clears up after it.

It is the subreaper of all that a run starts, and outlives the runner just long enough to end the run.
It imports only the standard library, so that it starts fast and can be copied into a container.
"""
