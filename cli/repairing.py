"""The command that mends a plan."""

COMMANDS = ()
