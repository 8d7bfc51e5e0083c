"""Evaluation against labelled data, and plan repair."""

from .evaluation import Evaluation, evaluate
from .label_template import write_labelling_template
from .labels import BUILT_IN, SCENARIOS, Scenario, read_labels
from .reports import Table

__all__ = [
    "BUILT_IN",
    "SCENARIOS",
    "Evaluation",
    "Scenario",
    "Table",
    "evaluate",
    "read_labels",
    "write_labelling_template",
]
