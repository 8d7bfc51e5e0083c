"""The command for object-action pairs."""

COMMANDS = ()
