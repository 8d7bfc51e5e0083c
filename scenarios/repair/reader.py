"""From files to a task or a plan, with a clear message for whatever is wrong in them.

It is as lenient as Fast Downward, or more so: sections come in any order, requirements are
ignored, a type may be declared twice, and a predicate takes arguments of any type.
"""

import re
from collections.abc import Collection, Sequence
from typing import Any

from ...common.errors import FileError
from ...common.files import PathLike, as_path
from ...common.limits import MAX_OBJECTS, MAX_PDDL_BYTES, check_limit
from .results import PddlError
from .syntax import ROOT_TYPE, Block, Source, Word, groups, parse
from .task import (
    COMPARISONS,
    CONNECTIVES,
    END,
    QUANTIFIERS,
    START,
    THROUGHOUT,
    TOTAL_COST,
    UPDATES,
    Action,
    Atom,
    Axiom,
    Formula,
    Parameters,
    Step,
    Task,
    fits,
)

_DECLARATIONS = (":requirements", ":types", ":constants", ":predicates", ":functions")
_SECTIONS = {
    "domain": (*_DECLARATIONS, ":action", ":durative-action", ":derived"),
    "problem": (":domain", ":requirements", ":objects", ":init", ":goal", ":metric"),
}
_OPERANDS = {"not": 1, "imply": 2, "when": 2, "forall": 2, "exists": 2, "=": 2}
_OPERANDS |= dict.fromkeys(COMPARISONS + UPDATES, 2)
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?")

# "(cut bread)", "0.001: (cut bread) [1]", "step 3: CUT BREAD", "cut(bread)" or "cut bread (1)"
_LABEL = re.compile(r"(?:step ?)?(?:(\d+\.?\d*(?:e-\d+)?) ?[:)]|\d+\.(?= )) ?")
_STEP = re.compile(r"\((?P<lisp>[^()]+)\)|(?P<call>[\w-]+\([\w ,-]*\))|(?P<bare>^[a-z][\w -]*)")
_DURATION = re.compile(r"\[(?:d:)? ?(\d+\.?\d*)")


def read_source(path: PathLike) -> Source:
    """The text as it is, line ends included. Bytes that are no UTF-8 may stand in comments."""
    try:
        with as_path(path).open("rb") as stream:
            data = stream.read(MAX_PDDL_BYTES + 1)
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from error
    check_limit(f"bytes in {path}", len(data), MAX_PDDL_BYTES)
    if b"\0" in data:
        raise FileError(f"{path} holds null bytes, so it is not text: save it as UTF-8")
    return Source(str(path), data.decode("utf-8-sig", "surrogateescape").replace("\xa0", " "))


def read_task(domain: Source, problem: Source, undeclared: Collection[str] = ()) -> Task:
    """`undeclared` objects may be named without having been declared."""
    return _Reader(domain, undeclared).task(problem)


def read_plan(source: Source, task: Task) -> list[Step]:
    """The steps of a plan. A planner's other output, such as a heading, is passed over."""
    steps, unread = [], []
    lines = source.text.lower().splitlines()
    if listed := re.fullmatch(r"sequentialplan\(\[(.*)\]\)", source.text.lower().strip()):
        lines = re.findall(r"[\w-]+(?:\([^()]*\))?", listed[1])
    for number, text in enumerate(lines, 1):
        line, where = " ".join(text.partition(";")[0].split()), f"{source.path}, line {number}"
        label = _LABEL.match(line)
        line = line[label.end() :] if label else line
        is_step = bool(label) or line.startswith("(")
        # The `(1)` after a step is its cost.
        found = _STEP.finditer(re.sub(r" \([\d.]+\)$", "", line))
        calls = [re.findall(r"[^\s(),]+", match[0]) or [""] for match in found]
        if calls and (is_step or any(action.name == calls[0][0] for action in task.actions)):
            duration = _DURATION.search(line)
            start = float(label[1]) if label and label[1] and task.is_temporal else None
            length = float(duration[1]) if duration and start is not None else None
            steps += [
                _checked(Step(action, tuple(arguments), start, length), task, where)
                for action, *arguments in calls
                if action != "reach-goal"  # FF's own last step.
            ]
        elif line:
            unread.append(PddlError(f"{where}: expected one step, such as (cut bread knife)"))
            if is_step:
                raise unread[-1]
    if unread and not steps:
        raise unread[0]
    return steps


def _checked(step: Step, task: Task, where: str) -> Step:
    namesakes = [action for action in task.actions if action.name == step.action]
    if not namesakes:
        raise PddlError(f"{where}: the domain has no action '{step.action}'")
    if not any(fits(action, step) for action in namesakes):
        wanted, given = len(namesakes[0].parameters), len(step.arguments)
        raise PddlError(f"{where}: '{step.action}' takes {wanted} arguments, not {given}")
    return step


def _is_effect(formula: Formula) -> bool:
    head, *parts = formula
    if head in ("and", "forall", "when"):
        return all(map(_is_effect, parts if head == "and" else parts[1:]))
    return (parts[0][0] if head == "not" else head) not in (
        *CONNECTIVES,
        *COMPARISONS,
        "exists",
        "=",
    )


class _Reader:
    """Reads the domain at once. `_source` is the file in hand, which errors name."""

    def __init__(self, domain: Source, undeclared: Collection[str]) -> None:
        self._domain, self._undeclared = domain, undeclared
        tree = self._open(domain, "domain")
        self._parents: dict[str, list[str]] = {ROOT_TYPE: []}
        for section in tree.sections(":types"):
            for name, parent in self._typed(section[1:]):
                self._parents.setdefault(name, []).append(parent)
        self._type_of = self._objects(tree, ":constants")
        self._signatures = self._declared(tree.entries(":predicates"))
        functions = [f for group in groups(tree.entries(":functions"), domain) for f in group.names]
        self._functions = {TOTAL_COST[0]: (), **self._declared(functions)}
        self._actions = [self._action(s) for s in tree.sections(":action", ":durative-action")]
        self._axioms = [self._axiom(section) for section in tree.sections(":derived")]

    def task(self, problem: Source) -> Task:
        tree = self._open(problem, "problem")
        self._type_of |= self._objects(tree, ":objects")
        check_limit("objects in a problem", len(self._type_of), MAX_OBJECTS)
        facts: dict[Atom, None] = {}
        values: dict[Atom, float] = {}
        for entry in tree.entries(":init"):
            fact = self._formula(entry, ())
            if fact[0] == "==" and isinstance(fact[1], tuple) and isinstance(fact[2], float):
                values[fact[1]] = fact[2]
            elif fact[0] in self._signatures:
                facts[fact] = None
            else:
                self._expect(fact[0] == "not", entry, "a fact")
        goals = tree.entries(":goal")
        self._expect(len(goals) == 1, tree, "one (:goal ...), with one condition in it")
        return Task(
            self._domain,
            problem,
            str(tree[1][1]),
            self._parents,
            self._type_of,
            self._signatures,
            self._functions,
            self._actions,
            self._axioms,
            list(facts),
            values,
            self._formula(goals[0], ()),
        )

    def _open(self, source: Source, part: str) -> Block:
        self._source, tree = source, parse(source)
        self._expect(tree[1:2] == tree.sections(part) != [], tree, f"(define ({part} NAME) ...)")
        self._expect(len(tree[1]) == 2, tree[1], f"({part} NAME)")
        for section in tree[2:]:
            head = self._block(section).head
            if head not in _SECTIONS[part]:
                raise self._source.error(section.start, f"repair cannot take a section '{head}'")
        return tree

    def _expect(self, is_met: bool, item: Word | Block, wanted: str) -> None:
        if not is_met:
            found = " ".join(self._source.text[item.start : item.end].split())[:40]
            raise self._source.error(item.start, f"expected {wanted}, at {found!r}")

    def _block(self, item: Any) -> Block:
        self._expect(isinstance(item, Block), item, "a '('")
        return item

    def _word(self, item: Any) -> str:
        self._expect(isinstance(item, str), item, "a name")
        return str(item)

    def _typed(self, items: Sequence[Any], *, allows_either: bool = False) -> Parameters:
        pairs = []
        for group in groups(items, self._source):
            is_either = allows_either and isinstance(group.type, Block)
            type_name = ROOT_TYPE if is_either else self._word(group.type)
            self._parents.setdefault(type_name, [])
            pairs += [(self._word(name), type_name) for name in group.names]
        return tuple(pairs)

    def _variables(self, block: Block) -> Parameters:
        variables = self._typed(block)
        self._expect(all(name[0] == "?" for name, _ in variables), block, "variables, such as ?x")
        return variables

    def _objects(self, tree: Block, head: str) -> dict[str, str]:
        for group in groups(tree.entries(head), self._source):
            if self._word(group.type) not in self._parents:
                raise self._source.error(
                    group.type.start, f"the type '{group.type}' is not declared"
                )
        return dict(pair for section in tree.sections(head) for pair in self._typed(section[1:]))

    def _declared(self, entries: Sequence[Any]) -> dict[str, Sequence[str]]:
        return {
            str(self._block(e).head): [kind for _, kind in self._typed(e[1:], allows_either=True)]
            for e in entries
        }

    def _action(self, section: Block) -> Action:
        self._expect(len(section) % 2 == 0, section, "an action's name, then keywords and blocks")
        is_durative = section.head == ":durative-action"
        keys = [":duration", ":condition"] if is_durative else [":precondition"]
        keys = [":parameters", *keys, ":effect"]
        parts = dict.fromkeys(keys, Block())
        for key, value in zip(section[2::2], section[3::2], strict=True):
            self._expect(key in keys, key, " or ".join(keys))
            parts[key] = self._block(value)
        name, parameters = self._word(section[1]), self._variables(parts[":parameters"])
        scope = [*dict(parameters), *["?duration"] * is_durative]
        if not is_durative:
            condition, effect = (self._formula(parts[key], scope) for key in keys[1:])
            self._expect(_is_effect(effect), parts[":effect"], "an effect")
            return Action(name, parameters, {START: condition}, {START: effect})
        return Action(
            name,
            parameters,
            {t: self._formula(parts[":condition"], scope, t) for t in (START, THROUGHOUT, END)},
            {t: self._formula(parts[":effect"], scope, t) for t in (START, END)},
            self._formula(parts[":duration"], scope),
        )

    def _axiom(self, section: Block) -> Axiom:
        self._expect(len(section) == 3, section, "(:derived PREDICATE CONDITION)")
        predicate, parameters = self._block(section[1]).head, self._typed(section[1][1:])
        self._expect(predicate in self._signatures, section[1], "a declared predicate")
        return Axiom(str(predicate), parameters, self._formula(section[2], dict(parameters)))

    def _formula(self, item: Any, scope: Collection[str], time: str | None = None) -> Formula:
        """With a `time`, the part of a durative action's formula that applies at that time."""
        if not self._block(item):
            return ("and",)
        head, parts = self._word(item[0]), item[1:]
        if head in self._signatures and time is None:
            return self._atom(item, self._signatures[head], scope)
        self._expect(len(parts) == _OPERANDS.get(head, len(parts)), item, "other operands")
        if head in QUANTIFIERS:
            variables = self._variables(self._block(parts[0]))
            return head, variables, self._formula(parts[1], [*scope, *dict(variables)], time)
        if time is not None and head != "and":
            stated = f"{head} {parts[0]}" if len(parts) == 2 else ""
            self._expect(stated in (START, THROUGHOUT, END), item, "at start, over all or at end")
            return self._formula(parts[1], scope) if stated == time else ("and",)
        if head in CONNECTIVES:
            return head, *(self._formula(part, scope, time) for part in parts)
        if head == "=" and not any(map(self._is_numeric, parts)):
            return self._atom(item, parts, scope)
        if head in ("=", *COMPARISONS, *UPDATES):
            return "==" if head == "=" else head, *(self._number(part, scope) for part in parts)
        raise self._source.error(item.start, f"the predicate '{head}' is not declared")

    def _is_numeric(self, item: Any) -> bool:
        is_word = isinstance(item, str)
        return not is_word or (item not in self._type_of and bool(_NUMBER.fullmatch(item)))

    def _number(self, item: Any, scope: Collection[str]) -> Any:
        if isinstance(item, Word):
            if _NUMBER.fullmatch(item):
                return float(item)
            self._expect(item == "?duration" or item in self._functions, item, "a number")
            return (str(item),)
        if item.head in ("+", "-", "*", "/") and len(item) > 1:
            return str(item.head), *(self._number(part, scope) for part in item[1:])
        self._expect(bool(item.head) and item.head not in CONNECTIVES, item, "a number")
        # Fast Downward does not ask for a function to be declared.
        signature = self._functions.setdefault(str(item.head), [ROOT_TYPE] * len(item[1:]))
        return self._atom(item, signature, scope)

    def _atom(self, item: Block, signature: Sequence[str], scope: Collection[str]) -> Atom:
        atom = tuple(map(self._word, item))
        self._expect(len(atom) - 1 == len(signature), item, f"{len(signature)} arguments")
        for term in atom[1:]:
            if term not in self._type_of and term not in scope and term not in self._undeclared:
                what = "variable" if term.startswith("?") else "object"
                raise self._source.error(item.start, f"the {what} '{term}' is not declared")
        return atom
