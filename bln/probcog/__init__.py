"""Users' own models in files: ProbCog's formats, and plain BIF and XMLBIF networks."""

from .export import Exported
from .learner import Training, learn_from_files
from .problems import Marginals, Problem
from .reader import read_problem

__all__ = ["Exported", "Marginals", "Problem", "Training", "learn_from_files", "read_problem"]
