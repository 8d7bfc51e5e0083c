"""Users' constraints, facts and fragments in a generated network."""
