"""Racing, capping and sampling, written once."""
