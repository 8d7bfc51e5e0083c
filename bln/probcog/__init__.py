"""ProbCog's file formats."""
