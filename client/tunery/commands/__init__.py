"""One module per group of commands. Heavy imports wait inside the command that needs them."""
