"""What the robot observed of the problem's objects."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...common.errors import InputError
from .missing_object import not_in_problem
from .task import Task

_LITERAL = r"\s*(!?)\s*(\w+)\s*\(\s*([^\s,()]+)\s*,([^,()]+)\)\s*(?:[,^]|$)"


class Fact(NamedTuple):
    """`subject` is an object of the problem, and `relation` is in lower case."""

    relation: str
    subject: str
    value: str
    is_true: bool


def read_facts(task: Task, texts: Iterable[str]) -> list[Fact]:
    """Unlike the network's own grammar, this takes any PDDL name, such as `cup-1`."""
    facts = []
    for text in texts:
        if not isinstance(text, str) or not re.fullmatch(f"(?:{_LITERAL})+", text):
            raise InputError(f"expected facts such as HasProperty(cup_1,Dirty), not {text!r:.80}")
        for negation, relation, subject, value in re.findall(_LITERAL, text):
            if subject.lower() not in task.type_of:
                raise not_in_problem(task, subject)
            facts.append(Fact(relation.lower(), subject.lower(), value.strip(), not negation))
    return facts
