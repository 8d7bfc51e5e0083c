"""The HTTP service: the commands' questions and their JSON, and the explorer page."""
