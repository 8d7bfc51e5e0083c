"""The commands that make and describe knowledge packs."""

COMMANDS = ()
