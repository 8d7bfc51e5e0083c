"""What kind of thing each object is, from its name, its type and its facts."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from ...common.errors import InputError
from ...knowledge import Pack, Thing, is_under, likeliest_thing
from .conventions import (
    AGENTS,
    GENERIC,
    PLACE_CLASSES,
    Sense,
    content,
    label_words,
    sense_of,
    takes_a_label,
)
from .syntax import ROOT_TYPE
from .task import Atom, Task

_THINGS = frozenset(f"noun.{name}" for name in ("artifact", "food", "substance", "plant"))
_MATERIAL = "noun.substance"
# Traits that make a thing unfit for use, and so must reach the network's rules of harm.
_DISQUALIFYING = frozenset(["broken", "cracked", "damaged", "spoiled", "spoilt", "toy", "fake"])
_SHORTEST_WORD = 3


class Kinds:
    def __init__(self, task: Task, pack: Pack) -> None:
        self._task, self._pack = task, pack
        self._things: dict[str, Thing | None] = {}

    @cached_property
    def labels(self) -> set[str]:
        """Objects that stand for an idea: the last of `(is-a pan1 pan)` or `(used-for ?x mop)`."""
        task = self._task
        atoms = [*task.facts, *(need for slot in task.slots for need in slot.needs)]
        labels = {atom[2] for atom in atoms if len(atom) == 3 and takes_a_label(task, atom[0])}
        return labels - {fact[1] for fact in task.facts if fact[1:] and fact[0] in task.changing}

    @cached_property
    def of_object(self) -> dict[str, str]:
        """The words for each object that is a physical thing, as far as they can be told."""
        task = self._task
        facts: dict[str, list[Atom]] = {name: [] for name in task.type_of}
        for fact in task.facts:
            if len(fact) > 1:
                facts[fact[1]].append(fact)
        kinds = {name: self.kind(name, task.type_of[name], facts[name]) for name in facts}
        return {name: kind for name, kind in kinds.items() if kind and name not in self.labels}

    def kind(self, name: str, type_name: str, facts: Collection[Atom]) -> str | None:
        """The most specific account of an object. `facts` have it as their first argument."""
        task = self._task
        # `(has-switch ?x)` and `(has-paper ?x)` name parts, and neither a kind nor a material.
        facts = [f for f in facts if len(f) > 2 or task.words(f[0])[:1] != ["has"]]
        traits = [label_words(task, f) for f in facts if sense_of(task, f) is Sense.TRAIT]
        types = [content(task.words(above)) for above in task.lineage(type_name)]
        own = [word for word in content(task.words(name)) if word not in ("obj", "object", "item")]
        if any(words and words[-1] in AGENTS for words in [own, *types, *traits]):
            return None
        classes = [phrase for words in [*types, *traits] if (phrase := self._noun(words))]
        narrow = [phrase for phrase in classes if GENERIC.isdisjoint([phrase, phrase[:-1]])]
        stated = max(narrow, key=self._specificity, default=None)
        kind = (
            self._by_sense(name, own) or self._reconciled(own, stated) or next(iter(classes), None)
        )
        if kind is None:
            return None
        modifiers = [word for word in self._modifiers(facts) if word not in kind.split()]
        return " ".join([*modifiers, kind])

    def thing(self, phrase: str) -> Thing | None:
        if phrase not in self._things:
            self._things[phrase] = None
            with suppress(InputError):
                self._things[phrase] = likeliest_thing(phrase, self._pack)
        return self._things[phrase]

    def covers(self, words: Sequence[str], kind: str) -> bool:
        """Whether a type's or a trait's words name `kind`, or a class that has it."""
        general = self._noun(words)
        return general is not None and self._is_under(kind, general)

    def is_adjective(self, word: str) -> bool:
        return bool(self._pack.wordnet.senses(word, "adj"))

    def is_material(self, word: str) -> bool:
        senses = self._pack.wordnet.senses("wood" if word == "wooden" else word)
        return any(self._pack.wordnet.category(sense) == _MATERIAL for sense in senses[:1])

    def _by_sense(self, name: str, own: list[str]) -> str | None:
        """BEHAVIOR's names give a WordNet sense: `dish_n_01_2` is crockery, and not food."""
        named = re.fullmatch(r"(\w+)_n_(\d\d)(_\d+)?", name)
        meant = named and self.thing(f"{named[1]}.n.{named[2]}")
        is_other = meant and meant.is_catalogued and meant != self.thing(" ".join(own))
        # A narrower row can share the sense of a general word: food is not "dog food".
        return (
            meant.entry if meant and is_other and own[-1] not in meant.entry.split()[1:] else None
        )

    def _reconciled(self, own: list[str], stated: str | None) -> str | None:
        """`wok1 - pan` is a wok, `pan1 - frying_pan` a frying pan, `steel - pot` a steel pot."""
        named = self._noun(own)
        if named is None or stated is None:
            return named or stated
        if named in GENERIC or (len(own) == 1 and self._is_under(stated, named)):
            return stated
        is_thing = likeliest_thing(named, self._pack).is_catalogued
        is_modifier = self.is_material(own[-1]) or (self.is_adjective(own[-1]) and not is_thing)
        if is_modifier and not self._is_under(named, stated) and self._is_artifact(stated):
            return f"{named} {stated}"
        return named

    def _modifiers(self, facts: Iterable[Atom]) -> list[str]:
        task, found = self._task, []
        for fact in facts:
            if len(fact) == 2 or sense_of(task, fact) in (Sense.DESCRIPTION, Sense.TRAIT):
                words = [word for word in label_words(task, fact) if word != "made"]
                is_made_of = len(words) == 1 and fact[0] not in task.changing
                if is_made_of and self.is_material(words[0]):
                    found.append(words[0])
                elif len(words) == 1 and words[0] in _DISQUALIFYING:
                    found.insert(0, words[0])
        return found

    def _noun(self, words: Sequence[str]) -> str | None:
        """The words as a thing's name, less a tag at either end: `pan-left`, `ikea-pot`."""
        size = len(words)
        for start, stop in dict.fromkeys([(0, size), (0, size - 1), (1, size)]):
            phrase = " ".join(words[start:stop])
            if len(phrase) >= _SHORTEST_WORD and phrase != ROOT_TYPE and self._is_thing(phrase):
                return phrase
        return None

    def _is_thing(self, phrase: str) -> bool:
        thing, head = self.thing(phrase), phrase.rpartition(" ")[2]
        if thing is None or (phrase in PLACE_CLASSES) or head in ("left", "right", "thing"):
            return False
        return thing.is_catalogued or self._pack.wordnet.category(thing.synset) in _THINGS

    def _is_artifact(self, phrase: str) -> bool:
        synset = likeliest_thing(phrase, self._pack).synset
        return self._pack.wordnet.category(synset) == "noun.artifact"

    def _is_under(self, phrase: str, general: str) -> bool:
        """Whether any sense of one word is a kind of any sense of the other."""
        if f" {phrase}".endswith(f" {general}"):
            return True
        wordnet, pack = self._pack.wordnet, self._pack
        above = {ancestor for s in wordnet.senses(phrase) for ancestor in wordnet.ancestors(s)}
        thing, wide = likeliest_thing(phrase, pack), likeliest_thing(general, pack)
        return is_under(thing, wide, pack) or not above.isdisjoint(wordnet.senses(general))

    def _specificity(self, phrase: str) -> tuple[bool, bool, int]:
        """A trait such as `sharp` or `plastic` is a noun too, but hardly the thing's kind."""
        depth = self._pack.wordnet.depth(likeliest_thing(phrase, self._pack).synset)
        return not self.is_material(phrase), not self.is_adjective(phrase), depth
