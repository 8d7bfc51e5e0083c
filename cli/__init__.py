"""The commands and the HTTP service: thin layers over the Python API.

Each command imports what it needs when it runs, so that `--help` and small queries start fast.
"""
