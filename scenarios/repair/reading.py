"""Reading a domain, a problem and a plan, with a clear message for whatever is wrong in them."""

import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from pyparsing import ParseBaseException, ParseResults
from unified_planning.environment import get_environment
from unified_planning.io import PDDLReader
from unified_planning.io.pddl_reader import PDDLGrammar
from unified_planning.model import InstantaneousAction, Problem

from ...common.files import PathLike, read_text
from ...common.limits import MAX_NESTING, check_limit
from .amending import Changes, amended
from .results import PddlError
from .task import Atom, Task, nodes_of

MAX_PDDL_CHARACTERS = 1_000_000
MAX_OBJECTS = 1_000

# The reader takes an object for the predicate of the same name, and so fails on `(knife knife)`.
# Such predicates carry this mark while they are read.
_MARK = "--predicate"
_METRIC = re.compile(r"\(\s*:metric\b.*(?=\)\s*$)", re.DOTALL)
_ATOM = re.compile(r"\(\s*([\w-]+)(\s[^()]*)\)")
_COMMENT = re.compile(r";.*")
# "(cut bread knife)", "0.001: (cut bread knife) [1]", "step 3: CUT BREAD KNIFE", "cut(bread,knife)"
_STEP = re.compile(
    r"(?:(?:step\s*)?[\d.]+\s*[:)]?\s*)?"
    r"(?:\((?P<lisp>[\w\s-]+)\)|(?P<call>[\w-]+\s*\([\w\s,-]*\))|(?P<bare>[a-z][\w\s-]*))"
    r"(?:\s*[\[(][\d.]+[\])])?"
)
_UNREADABLE = {
    ":derived": "derived predicates",
    "(either": "'either' types",
    ":durative-action": "durative actions",
    "(:process": "processes",
    "(:event": "events",
    "(:constraints": "trajectory constraints",
    ":hierarchy": "hierarchical tasks",
    ":contingent": "sensing actions",
}


_LIBRARY = threading.Lock()


@contextmanager
def library_in_use() -> Iterator[None]:
    """Take a turn at unified-planning, whose validator works in its one global environment only."""
    environment = get_environment()
    with _LIBRARY, warnings.catch_warnings():
        # In PDDL, `clean` can be both an action and a predicate.
        warnings.filterwarnings("ignore", module="unified_planning")
        was_strict, environment.error_used_name = environment.error_used_name, False
        try:
            yield
        finally:
            environment.error_used_name = was_strict


def read_task(domain_path: PathLike, problem_path: PathLike, missing: str) -> Task:
    original = read_text(domain_path)
    domain, problem = (
        _checked(original, domain_path),
        _checked(read_text(problem_path), problem_path),
    )
    spellings = {
        name.lower(): name
        for name in re.findall(r"[\w-]+", problem + domain)
        if name.lower() != name and not name.isupper()
    }
    domain, problem = domain.lower(), problem.lower()
    grammar = PDDLGrammar()
    with _blaming(domain_path, "domain"):
        domain_parts = grammar.domain.parse_string(domain, parse_all=True)
    with _blaming(problem_path, "problem"):
        problem_parts = grammar.problem.parse_string(problem, parse_all=True)
    constants = {name for group in domain_parts.get("constants", []) for name in group.value[0]}
    objects = constants | {name for group in problem_parts.get("objects", []) for name in group[0]}
    check_limit("objects in a problem", len(objects), MAX_OBJECTS)
    for name in objects & _predicates(domain_parts):
        head = re.compile(rf"(\(\s*{name})(?=[\s)])")
        domain, problem = (head.sub(rf"\1{_MARK}", text) for text in (domain, problem))

    # A metric has no bearing on a plan's validity, and the reader would fold the costs into it.
    metric = _METRIC.search(problem)
    problem = _METRIC.sub("", problem)

    with _blaming(domain_path, "domain"):
        declared = PDDLReader().parse_problem_string(domain)
    if (name := missing.lower()) not in objects:
        problem = _declaring(name, problem, declared)
    with _blaming(problem_path, "problem"):
        parsed = PDDLReader().parse_problem_string(domain, problem)
        _refuse_numbers_and_time(parsed, domain_path)
        restored = amended(parsed, Changes(), lambda name: name.removesuffix(_MARK))
    name, metric_text = domain_parts["name"], metric[0].strip() if metric else ""
    return Task(restored, name, original, metric_text, frozenset(constants), spellings)


def read_plan(path: PathLike, task: Task) -> list[Atom]:
    """The steps of a plan. Their objects may be undeclared, since one of them is missing."""
    arities = {action.name: len(action.parameters) for action in task.problem.actions}
    text = read_text(path)
    check_limit(f"characters in {path}", len(text), MAX_PDDL_CHARACTERS)
    steps = []
    for number, line in enumerate(_COMMENT.sub("", text).lower().split("\n"), 1):
        if not (line := " ".join(line.split())):
            continue
        where = f"{path}, line {number}"
        match = _STEP.fullmatch(line)
        step = re.findall(r"[\w-]+", match[match.lastgroup or 0]) if match else []
        if not step:
            raise PddlError(f"{where}: expected one step, such as (cut bread knife)")
        action, *arguments = step
        if action not in arities:
            raise PddlError(f"{where}: the domain has no action '{action}'")
        if len(arguments) != arities[action]:
            raise PddlError(
                f"{where}: '{action}' takes {arities[action]} arguments, not {len(arguments)}"
            )
        steps.append(tuple(step))
    return steps


def _checked(text: str, path: PathLike) -> str:
    """The text without its comments, once it has passed the checks that the reader words badly."""
    check_limit(f"characters in {path}", len(text), MAX_PDDL_CHARACTERS)
    text = _COMMENT.sub("", text).replace("\xa0", " ")
    if not text.strip():
        raise PddlError(f"{path} holds no PDDL")
    opened: list[int] = []
    for number, line in enumerate(text.split("\n"), 1):
        if stray := re.search(r"[^\x20-\x7e\s]", line):
            raise PddlError(
                f"{path}, line {number}: PDDL does not allow the character {stray[0]!r}"
            )
        for bracket in re.findall("[()]", line):
            if bracket == "(":
                opened.append(number)
                check_limit(f"nested brackets in {path}", len(opened), MAX_NESTING)
            elif not opened:
                raise PddlError(f"{path} is malformed PDDL: line {number} has a ')' too many")
            else:
                opened.pop()
    if opened:
        raise PddlError(f"{path} is malformed PDDL: a '(' on line {opened[-1]} is never closed")
    for keyword, feature in _UNREADABLE.items():
        if re.search(rf"{re.escape(keyword)}\s", text, re.IGNORECASE):
            raise PddlError(f"{path} uses {feature}, which the planner cannot take")
    return text


def _declaring(name: str, problem: str, domain: Problem) -> str:
    """Put back a missing object that was struck from :objects, but not from the facts or goal."""
    types = [
        parameter.type
        for predicate, arguments in _ATOM.findall(problem)
        if domain.has_fluent(predicate)
        for parameter, term in zip(
            domain.fluent(predicate).signature, arguments.split(), strict=False
        )
        if term == name
    ]
    if not types:
        return problem
    narrowest = max(types, key=lambda kind: len(list(kind.ancestors)))
    return problem.replace(":objects", f":objects {name} - {narrowest.name}", 1)


def _predicates(domain_parts: ParseResults) -> set[str]:
    return {predicate[0] for predicate in domain_parts.get("predicates", [])}


@contextmanager
def _blaming(path: PathLike, part: str) -> Iterator[None]:
    try:
        yield
    except PddlError:
        raise
    except Exception as error:  # The reader refuses with all kinds, down to a failed assertion.
        raise PddlError(f"{path} is not a valid PDDL {part}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    if isinstance(error, ParseBaseException):
        return f"line {error.lineno}: {error.msg}, at '{error.line[error.column - 1 :][:40]}'"
    if isinstance(error, KeyError):
        return f"the type {error} is not declared"
    if isinstance(error, RecursionError):
        return "its types or brackets nest without end"
    text = " ".join(str(error).replace(_MARK, "").split())
    text = re.sub(
        r"[.,]? *(?:error )?(?:from|found at) line: (\d+).*", r" (line \1)", text, flags=re.I
    )
    text = re.sub(r"^UP\w+\(.(.*).\)(?= \(line)", r"\1", text)
    text = re.sub(r"^Found invalid expression: (\S+)", r"the object '\1' is not declared", text)
    text = re.sub(r"^Not able to handle:", "unknown predicate in", text)
    text = re.sub(r"^Name (\S+) already defined.*", r"'\1' is declared twice", text)
    text = text.replace("is not well-formed", "has an argument of the wrong type")
    return text or "an expression in it has the wrong form"


def _refuse_numbers_and_time(problem: Problem, path: PathLike) -> None:
    """Costs are harmless, since no action's use depends on them. Other numbers are not."""
    conditions = list(problem.goals)
    for action in problem.actions:
        assert isinstance(action, InstantaneousAction)
        conditions += [*action.preconditions, *(effect.condition for effect in action.effects)]
    for node in (node for condition in conditions for node in nodes_of(condition)):
        if node.is_fluent_exp() and not node.type.is_bool_type():
            raise PddlError(
                f"{path} has a condition on the number '{node.fluent().name}', "
                "which the planner cannot take"
            )
    if problem.timed_effects:
        raise PddlError("the problem has timed facts, which the planner cannot take")
