"""The states that keep a thing from its job, as domains spell them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .changes import Changes
from .conventions import Sense, content, sense_of, word_set
from .guards import Parameter
from .task import Atom, Task, filled


class State(NamedTuple):
    """`name` is the network's word for the fault, and `remedies` are verbs that end it."""

    name: str
    faulty: frozenset[str]
    ordinary: frozenset[str]
    remedies: frozenset[str]


STATES = [
    State(words[0].split()[0], *map(word_set, words))
    for words in [
        ("dirty stained dusty soiled greasy unwashed", "clean washed", "wash clean rinse scrub"),
        ("full filled", "empty", "empty dump drain"),
        ("wet soaked damp", "dry", "dry"),
        ("broken damaged faulty", "intact working functional operational", "repair fix mend"),
        ("hot", "cool cold", "cool"),
        ("blunt dull", "sharpened", "sharpen"),
        (
            "unpowered unplugged pluggedout discharged",
            "powered pluggedin charged",
            "charge recharge plug",
        ),
        ("occupied busy", "available free idle ready unused", ""),
        ("open", "closed shut", ""),
        ("on", "off", ""),
    ]
]
FAULTS = [state for state in STATES if state.remedies]


def state_in(task: Task, predicate: str) -> tuple[State, bool] | None:
    """The state that a predicate is about, and whether it says that the thing has the fault."""
    words = content(task.words(predicate))
    if len(task.signatures[predicate]) == 1:
        for word in ("".join(words[-2:]), *words[-1:]):
            for state in STATES:
                if word in state.faulty | state.ordinary:
                    return state, (word in state.faulty) != ("not" in words)
    return None


def restated(task: Task, name: str, truths: Mapping[str, bool]) -> Changes:
    """The facts that bring the problem into line with the states that were observed."""
    values: dict[Atom, bool] = {}
    for predicate, signature in task.signatures.items():
        if len(signature) == 1 and task.is_a(name, signature[0]) and predicate not in task.derived:
            word, found = " ".join(content(task.words(predicate))), state_in(task, predicate)
            if found and found[0].name in truths:
                values[predicate, name] = truths[found[0].name] == found[1]
            elif word in truths:
                values[predicate, name] = truths[word]
    added = {fact for fact, is_true in values.items() if is_true}
    dropped = (values.keys() - added).intersection(task.facts)
    return Changes(added=frozenset(added.difference(task.facts)), dropped=frozenset(dropped))


def remedies_for(task: Task, state: State) -> frozenset[Parameter]:
    """The parameters in which an object is rid of a fault, by an effect or by the action's name."""
    remedies = set()
    for action in task.actions:
        positions = {variable: at for at, (variable, _) in enumerate(action.parameters)}
        for atom, is_added in task.effects_of(action):
            if state_in(task, atom[0]) == (state, not is_added) and atom[1] in positions:
                remedies.add((action.name, positions[atom[1]]))
    for slot in task.slots:
        is_named = not state.remedies.isdisjoint(task.words(slot.action)[:1])
        if is_named and slot.position is not None and not slot.is_means:
            remedies.add((slot.action, slot.position))
    return frozenset(remedies)


def states_as(task: Task, name: str, type_name: str) -> Iterator[tuple[Atom, State | None]]:
    """An object's state, in the predicates of the type that it is about to get.

    What the problem could not say of it is taken to be ordinary, and comes with its `State`.
    """
    states = {p: found for p in task.signatures if (found := state_in(task, p))}
    own = [states[fact[0]] for fact in task.facts if fact[1:] == (name,) and fact[0] in states]
    sayable = [found for p, found in states.items() if task.is_a(name, task.signatures[p][0])]
    for predicate, (state, is_faulty) in states.items():
        if _is_foreign(task, predicate, name, type_name):
            if (state, is_faulty) in own:
                yield (predicate, name), None
            elif not is_faulty and (state, False) not in sayable and (state, True) not in own:
                yield (predicate, name), state


def other_states_as(task: Task, name: str, missing: str) -> Iterator[Atom]:
    """The missing object's remaining states that the problem could not say of another."""
    for fact in task.facts:
        is_unlisted = fact[1:] == (missing,) and state_in(task, fact[0]) is None
        is_state = is_unlisted and sense_of(task, fact) is Sense.STATE
        if is_state and _is_foreign(task, fact[0], name, task.type_of[missing]):
            yield filled(fact, {missing: name})


def _is_foreign(task: Task, predicate: str, name: str, type_name: str) -> bool:
    wanted = task.signatures[predicate][0]
    return wanted in task.lineage(type_name) and not task.is_a(name, wanted)
