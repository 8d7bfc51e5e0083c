"""Questions: from names to atoms, the posterior, and explanations."""
