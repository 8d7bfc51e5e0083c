"""Users' own models in files: ProbCog's formats, and plain BIF and XMLBIF networks."""

from .exporting import Exported
from .problems import Marginals, Problem
from .reading import read_problem
from .training import Training, learn_from_files

__all__ = ["Exported", "Marginals", "Problem", "Training", "learn_from_files", "read_problem"]
