"""What a repair changes in a task. The changes are made in the user's own text."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from .reader import read_task
from .syntax import ROOT_TYPE, Block, Editor, Word, groups
from .task import Atom, Task, written

_FORMULA_SECTIONS = (":action", ":durative-action", ":derived", ":goal", ":metric")


@dataclass(frozen=True)
class Changes:
    """`absent` objects go, with all their facts. `replaced` ones give way in goals and actions.

    `types` gives objects another type, and `parents` gives types another parent.
    """

    absent: frozenset[str] = frozenset()
    dropped: frozenset[Atom] = frozenset()
    added: frozenset[Atom] = frozenset()
    types: Mapping[str, str] = field(default_factory=dict)
    parents: Mapping[str, str] = field(default_factory=dict)
    replaced: Mapping[str, str] = field(default_factory=dict)


def changed(task: Task, changes: Changes) -> Task:
    """The task is read anew from the edited text, so what is validated is what is written."""
    domain, problem = Editor(task.domain), Editor(task.problem)
    in_domain, in_problem = (_rename(editor, changes.replaced) for editor in (domain, problem))
    _edit_facts(problem, changes)

    # What an action names must be a constant, and stays declared even if it is absent.
    gone = changes.absent - in_domain - in_problem
    constants = _declared(domain, ":constants")
    promoted = (in_domain & set(changes.replaced.values())) - constants
    types = {**{name: task.type_of[name] for name in sorted(promoted)}, **changes.types}
    new_constants = {name: types[name] for name in types if name in constants | promoted}
    new_objects = {name: types[name] for name in types if name not in new_constants}
    _redeclare(domain, ":constants", new_constants, lambda name, _: name in gone or name in types)
    _redeclare(problem, ":objects", new_objects, lambda name, _: name in gone or name in types)

    def is_implied(child: str, parent: str) -> bool:
        return child in changes.parents and parent in task.lineage(changes.parents[child])

    _redeclare(domain, ":types", changes.parents, is_implied)
    return read_task(domain.result(), problem.result())


def _rename(editor: Editor, replaced: Mapping[str, str]) -> set[str]:
    """Replace objects in actions, axioms and the goal, and return the names that those then use."""
    names = set()
    for section in editor.tree.sections(*_FORMULA_SECTIONS):
        for word in (w for part in section if isinstance(part, Block) for w in _arguments(part)):
            names.add(replaced.get(word, str(word)))
            if word in replaced:
                editor.replace(word, replaced[word])
    return names


def _arguments(block: Block) -> Iterator[Word]:
    for before, item in zip([None, *block], block, strict=False):
        if isinstance(item, Block):
            yield from _arguments(item)
        elif before is not None and before != "-":  # Neither a predicate nor a type.
            yield item


def _edit_facts(problem: Editor, changes: Changes) -> None:
    for entry in problem.tree.entries(":init"):
        is_wrapped = entry.head in ("not", "=")
        fact = tuple(entry[1] if is_wrapped else entry)
        is_outdated = fact in (changes.added if is_wrapped else changes.dropped)
        if is_outdated or not changes.absent.isdisjoint(_arguments(entry)):
            problem.remove(entry)
    if changes.added:
        facts = "".join(f" {written(fact)}" for fact in sorted(changes.added))
        _extend(problem, ":init", facts)


def _declared(editor: Editor, head: str) -> set[str]:
    return {n for group in groups(editor.tree.entries(head), editor.source) for n in group.names}


def _redeclare(
    editor: Editor, head: str, types: Mapping[str, str], is_outdated: Callable[[str, str], bool]
) -> None:
    """Take the outdated names out of a typed list, and declare `types` in it."""
    types = dict(types)
    for group in (g for s in editor.tree.sections(head) for g in groups(s[1:], editor.source)):
        outdated = [name for name in group.names if is_outdated(name, group.type)]
        if group.marker and outdated and len(group.names) == 1 and outdated[0] in types:
            editor.replace(group.type, types.pop(outdated[0]))
        elif outdated:
            for word in [*outdated, *(group.marker if outdated == group.names else [])]:
                editor.remove(word)
    # A name without a type takes the type that next follows it, so those go last.
    if typed := "".join(f" {name} - {kind}" for name, kind in types.items() if kind != ROOT_TYPE):
        _extend(editor, head, typed)
    if untyped := "".join(f" {name}" for name, kind in types.items() if kind == ROOT_TYPE):
        _extend(editor, head, untyped, at_end=True)


def _extend(editor: Editor, head: str, text: str, *, at_end: bool = False) -> None:
    if sections := editor.tree.sections(head):
        editor.insert(sections[0].end - 1 if at_end else sections[0][0].end, text)
    else:
        before = editor.tree.sections("domain", "problem", ":domain", ":requirements", ":types")
        editor.insert(before[-1].end, f" ({head}{text})")
