"""The search as a state machine: journal events go in, runs and questions come out. No I/O, no clock."""
