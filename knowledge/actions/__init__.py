"""Object-action association."""
