"""What a plan does with an object, in the words that the network is asked about."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .conventions import (
    Sense,
    ability_words,
    action_words,
    is_held,
    is_inside,
    sense_of,
    thing_and_place,
)
from .guards import Parameter
from .states import FAULTS, remedies_for, state_in
from .task import Atom, Slot, Step, Task, filled, fits


class Use(NamedTuple):
    """`is_job` says that the object does the `purpose`. Otherwise it undergoes it.

    A use without a `parameter` is the goal's, and may have no `purpose` but the usual one.
    `is_named` says that the words are the domain's, and were not chosen here.
    """

    parameter: Parameter | None
    purpose: str | None
    is_job: bool
    is_named: bool = True

    @property
    def job(self) -> str | None:
        """None means the object's usual job, for which switching on or soaking prepares it."""
        return self.purpose if self.is_job else None


def uses_of(task: Task, kinds: Mapping[str, str], steps: Sequence[Step], name: str) -> list[Use]:
    """Such as "fry egg on stove" for `(fry egg pan1)` with `(at pan1 stove)` as a precondition."""
    slots = ((step, slot) for step in steps for slot in task.slots_in(step, name))
    uses = (use for step, slot in slots for use in _uses(task, kinds, step, slot, name))
    remedies = {parameter for state in FAULTS for parameter in remedies_for(task, state)}
    return [use for use in dict.fromkeys(uses) if use.parameter not in remedies]


def is_wanted_for_use(task: Task, name: str) -> bool:
    """Whether the goal asks more of an object than to be put away, or made clean."""
    for atom, is_true in task.literals(task.goal):
        state, placed = state_in(task, atom[0]), thing_and_place(task, atom)
        is_put_away = placed is not None and placed[0] == name and not is_held(task, atom)
        is_mended = state is not None and bool(state[0].remedies) and state[1] != is_true
        if name in atom[1:] and is_true and not is_put_away and not is_mended:
            return True
    return False


def storage_in(task: Task, kinds: Mapping[str, str], atoms: Iterable[Atom], name: str) -> list[str]:
    """A purpose for each thing that some atoms put inside an object."""
    inside = (thing_and_place(task, atom) for atom in atoms if is_inside(task, atom[0]))
    contents = (thing for thing, place in filter(None, inside) if place == name)
    return [f"store {kinds[thing]}" for thing in contents if thing in kinds]


def _uses(task: Task, kinds: Mapping[str, str], step: Step, slot: Slot, name: str) -> list[Use]:
    parameter, bindings = (slot.action, slot.position), task.bindings(step)
    words = job_words(task, slot, kinds[name], whole=True)
    # `(can-sweep ?t)` says more than the name `finish` does, but less than `sweep-up-glass`.
    abilities = [filled(n, bindings) for n in slot.needs if sense_of(task, n) is Sense.ABILITY]
    stated = [ability_words(task, need, name) for need in abilities if need[1] == name]
    if slot.is_means and any(stated) and words[:1] not in [said[:1] for said in stated]:
        qualifier = words[len(job_words(task, slot, kinds[name])) :]
        words = next(filter(None, stated)) + qualifier
    if not words:
        action = next(action for action in task.actions if fits(action, step))
        added = [filled(atom, bindings) for atom, is_added in task.effects_of(action) if is_added]
        return [Use(parameter, p, True, False) for p in storage_in(task, kinds, added, name)]
    places = {}
    for need in (filled(need, bindings) for need in slot.needs):
        if (placed := thing_and_place(task, need)) and placed[0] == name:
            places[placed[1]] = "in" if is_inside(task, need[0]) else "on"
    has_object = not slot.is_means
    for other in dict.fromkeys([*(n for n in step.arguments if n not in places), *places]):
        if other != name and other in kinds and kinds[other] not in " ".join(words):
            if has_object or other in places:
                words += [places.get(other, "in"), kinds[other]]
            else:
                words.append(kinds[other])
            has_object = True
    return [Use(parameter, " ".join(words), slot.is_means)]


def job_words(task: Task, slot: Slot, kind: str, *, whole: bool = False) -> list[str]:
    """An action's words, less its tool and any state: the `clean` of `clean_stained_rag`."""
    verb, *rest = action_words(task, slot.action, whole=whole) or [""]
    tool = [*task.words(slot.type), *task.words(slot.term), *kind.split(), kind.replace(" ", "")]
    faults = {word for state in FAULTS for word in state.faulty}
    words = [verb, *(word for word in rest if word not in {*tool, *faults})]
    while words[1:] and words[-1] in ("with", "using", "in", "on"):
        words.pop()
    return words if verb else []
