"""The default fragment source, which gives a strength to any fact, stated or not."""
