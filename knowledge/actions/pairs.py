"""Object-action pairs: reading them, resolving their labels, and measuring them in blocks."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...common.errors import FileError, InputError, LimitError
from ...common.files import PathLike, read_text
from ...common.limits import MAX_PAIRS, MAX_SEEDS, check_limit
from ...common.tables import Row, find_header, rows_in, truth_of
from ..lexicon.concepts import USED_FOR, concept_named
from ..lexicon.disambiguation import likeliest_thing
from ..lexicon.things import Thing
from ..lexicon.words import UnknownWordError
from ..pack.pack import Pack
from ..pack.spelling import FUNCTION_WORDS
from ..pack.wordnet import VERB

_OBJECTS_PER_BLOCK, _ACTIONS_PER_BLOCK = 80, 50

Measures = dict[str, np.ndarray]
"""What a method finds, by name. Arrays begin [object, action] for a grid, and [pair] for a list."""
Measure = Callable[[Sequence[Thing], Sequence[str], Pack], Measures]


class Pair(NamedTuple):
    """`label` is whether the action can be done, if that is given.

    `where` names a file's line, and `flaw` what is wrong with it.
    """

    object: str
    action: str
    label: bool | None = None
    where: str = ""
    flaw: str = ""


class Resolved(NamedTuple):
    """The pairs that the pack can read, parallel to their meanings, and why it cannot the rest."""

    pairs: list[Pair]
    things: list[Thing]
    actions: list[str]
    refused: dict[Pair, InputError | LimitError]

    @property
    def problems(self) -> list[str]:
        return [f"{p.where}: {why}" if p.where else str(why) for p, why in self.refused.items()]

    def labels(self) -> np.ndarray:
        """For fitting, which needs both answers."""
        labels = np.array([pair.label for pair in self.pairs], dtype=bool)
        if labels.all() or not labels.any():
            raise InputError("fitting needs pairs labelled 1 and pairs labelled 0, in known words")
        return labels


def read_pairs(path: PathLike) -> list[Pair]:
    """A table with the columns `object` and `action` (or `concept`), and perhaps `label`."""
    text = read_text(path)
    is_gold = find_header(text, ("object", "concept")) and not find_header(
        text, ("object", "action")
    )
    action = "concept" if is_gold else "action"
    check_limit(f"lines in {path}", text.count("\n"), 2 * MAX_PAIRS)
    rows = rows_in(text, path, ("object", action), optional=("label", "relation"))
    pairs = [_pair_in(row, action) for row in rows]
    if not pairs:
        raise FileError(f"{path} has no rows under its header")
    return pairs


def resolve(pairs: Iterable[Sequence[Any]], pack: Pack, labelled: bool = False) -> Resolved:
    """`pairs` holds (object, action) or (object, action, label). `labelled` skips the former."""
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        raise InputError("expected a list of pairs, such as [('knife', 'cut')]")
    items = list(pairs)
    check_limit("pairs", len(items), MAX_PAIRS)
    given = [p for p in map(_as_pair, items) if not labelled or p.label is not None or p.flaw]
    check_limit("distinct objects", len({pair.object for pair in given}), MAX_SEEDS)
    check_limit("distinct actions", len({pair.action for pair in given}), MAX_SEEDS)

    @cache  # Refusals too, since suggesting near words is slow.
    def meaning(read: Callable[[str, Pack], Any], name: str) -> Any:
        try:
            return read(name, pack)
        except (InputError, LimitError) as error:
            return error

    resolved = Resolved([], [], [], {})
    for pair in given:
        thing, action = meaning(likeliest_thing, pair.object), meaning(_action_named, pair.action)
        if pair.flaw:
            resolved.refused[pair] = InputError(pair.flaw)
        elif isinstance(thing, Thing) and isinstance(action, str):
            resolved.pairs.append(pair)
            resolved.things.append(thing)
            resolved.actions.append(action)
        else:
            resolved.refused[pair] = action if isinstance(thing, Thing) else thing
    return resolved


def resolve_all(pairs: Iterable[Sequence[Any]], pack: Pack, labelled: bool = False) -> Resolved:
    """As `resolve`, but a label that cannot be read is an error."""
    resolved = resolve(pairs, pack, labelled)
    if resolved.refused:
        raise next(iter(resolved.refused.values()))
    return resolved


def measure_pairs(measure: Measure, resolved: Resolved, pack: Pack) -> Measures:
    """Measure a block of objects by a block of their actions at a time, to bound the memory."""
    measures: Measures = {}
    everything = np.arange(len(resolved.pairs))
    # Synonyms are equal things, but the paper's methods start from the word itself.
    named = [(thing, thing.name) for thing in resolved.things]
    for pairs, things, rows in _blocks(everything, named, _OBJECTS_PER_BLOCK):
        row_of = dict(zip(pairs, rows, strict=True))
        for own, actions, columns in _blocks(pairs, resolved.actions, _ACTIONS_PER_BLOCK):
            grids = measure([thing for thing, _ in things], actions, pack)
            own_rows = [row_of[pair] for pair in own]
            for name, grid in grids.items():
                if name not in measures:
                    measures[name] = np.empty((len(everything), *grid.shape[2:]), grid.dtype)
                measures[name][own] = grid[own_rows, columns]
    return measures


def _blocks(
    pairs: np.ndarray, keys: Sequence[Any], size: int
) -> Iterable[tuple[np.ndarray, list[Any], np.ndarray]]:
    """Groups of `size` distinct keys: their pairs, the keys, and each pair's place among them."""
    number_of: dict[Any, int] = {}
    numbers = np.array([number_of.setdefault(keys[pair], len(number_of)) for pair in pairs])
    distinct = list(number_of)
    for first in range(0, len(distinct), size):
        within = (first <= numbers) & (numbers < first + size)
        yield pairs[within], distinct[first : first + size], numbers[within] - first


def _pair_in(row: Row, action: str) -> Pair:
    where, cells = row
    pair = Pair(cells["object"], cells[action], where=where)
    if cells.get("relation", "").lower() not in ("", "affords"):
        return pair._replace(flaw=f"the relation is {cells['relation']}, not Affords")
    try:
        return (
            pair._replace(label=truth_of(cells["label"], "label")) if cells.get("label") else pair
        )
    except FileError as error:
        return pair._replace(flaw=str(error))


def _as_pair(item: Any) -> Pair:
    if isinstance(item, Pair):
        return item
    cells = list(item) if isinstance(item, tuple | list | np.ndarray) else []
    if len(cells) not in (2, 3) or not all(isinstance(name, str) for name in cells[:2]):
        raise InputError(f"expected a list of pairs such as ('knife', 'cut'), and found {item!r}")
    label = truth_of(str(cells[2]), f"the label of {item!r}") if cells[2:] else None
    return Pair(cells[0], cells[1], label)


def _action_named(name: str, pack: Pack) -> str:
    action = concept_named(USED_FOR, name, pack)
    words = action.split()
    says_something = any(word.isalpha() and word not in FUNCTION_WORDS for word in words)
    if not says_something and not pack.wordnet.senses(words[0], VERB):
        raise UnknownWordError(f"'{name}' is not the name of an action")
    return action
