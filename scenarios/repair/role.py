"""The missing thing's role: the facts and the type that let actions use it, and what for."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from .commonsense import Commonsense
from .conventions import (
    GENERIC,
    Sense,
    ability_words,
    action_words,
    content,
    is_guarded,
    is_place_type,
    is_telling,
    label_words,
    placed_at,
    role_needs,
    sense_of,
    takes_a_label,
)
from .missing_object import IT, Missing, narrowest
from .task import Atom, Slot, Task, filled
from .uses import job_words

_TOOL_WORDS = frozenset(["tool", "utensil", "implement", "instrument", "vessel", "container"])


class Role:
    """`purposes` has every slot that the missing thing could fill, and what it does there."""

    def __init__(self, task: Task, missing: Missing, sense: Commonsense) -> None:
        self._task, self._missing, self._sense = task, missing, sense
        self._kinds = sense.vocabulary
        self.kind = sense.kinds[missing.name]
        self.facts, self.type = set(missing.facts), missing.type
        self.is_in_domain = bool(missing.names)
        if not missing.slots and not any(map(self._is_telling, self.facts)):
            self._infer()
        self.facts = set(filter(self._is_well_typed, self.facts))
        self.purposes = {slot: self._purposes(slot) for slot in task.slots if self._fills(slot)}
        if not self.all_purposes:
            # The network knows of no such use, but the domain or the plan leaves no doubt.
            self.purposes = {slot: self._evident_purposes(slot) for slot in self.purposes}

    @property
    def all_purposes(self) -> set[str]:
        return set(filter(None, map(self.purpose_of, self.facts))).union(*self.purposes.values())

    def purpose_of(self, fact: Atom, term: str = IT, *, is_stated: bool = True) -> str | None:
        task, sense = self._task, sense_of(self._task, fact)
        words = ability_words(task, fact, term)
        if sense is Sense.ABILITY and fact[1] == term:
            return self._sense.purpose_in(words, self._missing.name, is_stated=is_stated)
        # `(cuts ?x)` and `(cutting-tool ?x)` name uses. `(is-pan ?x)` does not, though one can pan.
        is_kind = self._kinds.covers(label_words(task, fact), self.kind)
        if sense is Sense.ABILITY or (len(fact) == 2 and not is_kind and _is_verbal(words)):
            return self._sense.purpose_in(words, self._missing.name, is_stated=False)
        return None

    def property_of(self, fact: Atom) -> str | None:
        """The property that a fact states, if the network agrees that the missing thing has it."""
        words = label_words(self._task, fact)
        if sense_of(self._task, fact) is not Sense.TRAIT or not self._is_telling(fact) or not words:
            return None
        phrase = " ".join(words)
        is_quality = self._kinds.is_adjective(words[-1]) or self._kinds.is_material(phrase)
        if not is_quality or self._kinds.covers(words, self.kind):
            return None
        return phrase if self._sense.has_property(self._missing.name, phrase) else None

    @cached_property
    def uses(self) -> set[Slot]:
        """The parameters in which the thing is put to use, and not merely carried or washed."""
        uses = {slot for slot, purposes in self.purposes.items() if purposes}
        if planned := self._missing.slots:
            unnamed = {slot for slot in planned if action_words(self._task, slot.action)}
            uses = (uses & planned) or unnamed
        else:
            uses = {self._tool_of(action, uses) for action in {slot.action for slot in uses}}
        return {slot for slot in uses if slot.position is not None}

    @cached_property
    def unguarded(self) -> set[Slot]:
        """The uses in which the domain would accept any object."""
        return {slot for slot in self.uses if not is_guarded(self._task, slot)}

    def needs(self, slot: Slot) -> list[Atom]:
        """The role facts that a slot asks of whatever fills it."""
        return [filled(need, {slot.term: IT}) for need in role_needs(self._task, slot)]

    def _is_well_typed(self, fact: Atom) -> bool:
        """An old plan can be wrong, and so can what is inferred without one."""
        task = self._task
        types = [self.type if term == IT else task.type_of.get(term) for term in fact[1:]]
        pairs = zip(types, task.signatures[fact[0]], strict=True)
        return all(own is not None and wanted in task.lineage(own) for own, wanted in pairs)

    def _is_telling(self, fact: Atom) -> bool:
        return is_telling(self._task, fact)

    def _fills(self, slot: Slot) -> bool:
        if slot in self._missing.slots or not slot.term.startswith("?"):
            return slot in self._missing.slots or slot.term in self._missing.names
        if self.type is None or slot.type not in self._task.lineage(self.type):
            return False
        needs = self.needs(slot)
        met = [any(_matches(need, fact) for fact in self.facts) for need in needs]
        # One distinctive need is enough, because the needs may be alternatives.
        return all(met) or any(
            map(self._is_telling, (n for n, m in zip(needs, met, strict=True) if m))
        )

    def _purposes(self, slot: Slot) -> frozenset[str]:
        own = (need for need in self.needs(slot) if any(_matches(need, f) for f in self.facts))
        stated = {purpose for need in own if (purpose := self.purpose_of(need))}
        return frozenset(stated or filter(None, [self._purpose_of_action(slot)]))

    def _evident_purposes(self, slot: Slot) -> frozenset[str]:
        task, planned = self._task, self._missing.slots
        jobs = {s.action for s in self.purposes if s.is_means and action_words(task, s.action)}
        is_only_job = not planned and len(jobs) == 1
        is_its_own = (
            slot in planned or slot.position is None or is_guarded(self._task, slot) or is_only_job
        )
        purpose = self._purpose_of_action(slot, is_stated=is_its_own and slot.is_means)
        return frozenset([purpose] if purpose else [])

    def _purpose_of_action(self, slot: Slot, *, is_stated: bool = False) -> str | None:
        task, words = self._task, job_words(self._task, slot, self.kind)
        if not slot.is_means:  # In `heat-pan` and `(soak ?rag ?sink)` it is acted on, and not used.
            named = action_words(task, slot.action)[1:]
            tools = (s for s in task.slots if s.action == slot.action and s.is_means)
            has_tool = any(is_guarded(task, s) and not is_place_type(task, s.type) for s in tools)
            if has_tool or (named and self._kinds.covers(named, self.kind)):
                return None
        return self._sense.purpose_in(words, self._missing.name, is_stated=is_stated)

    def _tool_of(self, action: str, slots: set[Slot]) -> Slot:
        """Which of an action's slots the thing belongs in, when no plan shows it."""
        task = self._task
        wanted = {atom[0] for atom in task.goal_atoms}

        def evidence(slot: Slot) -> tuple[bool, bool, bool, bool, int]:
            words = task.words(slot.term[1:] if slot.term.startswith("?") else slot.term)
            is_named = self._kinds.covers(words, self.kind) or not _TOOL_WORDS.isdisjoint(words)
            is_worked_on = any(atom[0] in wanted and atom[1] == slot.term for atom in slot.gives)
            is_only_a_place = bool(slot.needs) and all(
                (at := placed_at(task, need[0])) is not None and need[at] != slot.term
                for need in slot.needs
            )
            position = -1 if slot.position is None else slot.position
            return (
                is_guarded(self._task, slot),
                is_named,
                not is_worked_on,
                not is_only_a_place,
                position,
            )

        return max(
            (slot for slot in task.slots if slot in slots and slot.action == action), key=evidence
        )

    def _infer(self) -> None:
        """Infer the role of a thing that the problem omits, from what actions ask of its kind."""
        task, types = self._task, []
        for slot in task.slots:
            is_typed_apart = self.type is not None and slot.type not in task.lineage(self.type)
            is_label = any(n[2:] == (slot.term,) and takes_a_label(task, n[0]) for n in slot.needs)
            if is_typed_apart or is_label or not slot.term.startswith("?"):
                continue
            needs = [self._instances(need) for need in self.needs(slot)]
            if self._suits(slot, needs):
                self.is_in_domain = True
                self.facts.update(fact for instances in needs for fact in instances)
                types.append(slot.type)
        self.type = self.type or narrowest(task, types)

    def _suits(self, slot: Slot, needs: Sequence[list[Atom]]) -> bool:
        task = self._task
        facts = [fact for instances in needs for fact in instances if self._is_telling(fact)]
        classes = [content(task.words(slot.type)), *(label_words(task, fact) for fact in facts)]
        narrow = [words for words in classes if not GENERIC.issuperset(words)]
        if any(self._kinds.covers(words, self.kind) for words in narrow):
            return True
        if any(self.purpose_of(fact, is_stated=False) for fact in facts):
            return True
        # Otherwise go by the action's name, for a slot that no other kind of object fills.
        is_taken = is_guarded(self._task, slot) and any(
            task.is_a(name, slot.type) and self._has_all(name, slot)
            for name in task.type_of.keys() - self._missing.names
        )
        return not is_taken and self._purpose_of_action(slot) is not None

    def _has_all(self, name: str, slot: Slot) -> bool:
        needs = (filled(need, {IT: name}) for need in self.needs(slot))
        return all(any(_matches(need, fact) for fact in self._task.facts) for need in needs)

    def _instances(self, need: Atom) -> list[Atom]:
        """`(used-for ? ?task)` for each task that the thing is for, and likewise for its kind."""
        open_at = [at for at, term in enumerate(need) if term.startswith("?") and term != IT]
        return list(self._closed(need, open_at[0])) if len(open_at) == 1 else [need] * (not open_at)

    def _closed(self, need: Atom, at: int) -> Iterator[Atom]:
        task = self._task
        for name in task.type_of:
            fact = filled(need, {need[at]: name})
            if task.is_a(name, task.signatures[need[0]][at - 1]) and (
                self.purpose_of(fact, is_stated=False)
                or self._kinds.covers(label_words(task, fact), self.kind)
            ):
                yield fact


def _matches(need: Atom, fact: Atom) -> bool:
    return len(need) == len(fact) and all(
        wanted == found or (wanted != IT and wanted.startswith("?"))
        for wanted, found in zip(need, fact, strict=True)
    )


def _is_verbal(words: Sequence[str]) -> bool:
    return bool(words) and words[0].endswith(("s", "ing"))
