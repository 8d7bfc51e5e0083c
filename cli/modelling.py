"""The commands for users' own models."""

COMMANDS = ()
