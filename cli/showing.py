"""The commands that draw and serve a network."""

COMMANDS = ()
