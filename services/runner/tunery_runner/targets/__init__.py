"""How each kind of target is called, and how what came of the call is read."""
