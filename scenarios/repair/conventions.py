"""What the names in a domain say. Domains carry no annotations, so this is all there is to go on.

The word lists are about how people write PDDL. What things are and do is the network's business.
"""

from collections.abc import Sequence
from enum import Enum, auto

from .task import Atom, Slot, Task


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


GENERIC = word_set(
    "object obj item thing entity physobj physical locatable movable moveable portable graspable "
    "grabbable pickable pickupable holdable carryable carriable manipulable tool utensil implement "
    "equipment supply resource stuff artifact household kitchenware container vessel receptacle "
    "appliance device instrument ingredient surface"
)
"""Classes so wide that to be in one says nothing about what a thing can do."""

AGENTS = word_set("robot agent bot hand gripper arm character person human user chef cook")
PLACE_CLASSES = word_set("location loc place room spot position pos area zone waypoint site region")
HANDLING = word_set(
    "pick pickup put putdown place take get grab grasp fetch drop release leave return stow store "
    "move go goto walk drive navigate approach turn bring deliver set retrieve collect find "
    "look search give hand acquire obtain equip unequip unload remove open close add pour fill "
    "load empty serve discard dispose throw recycle"
)
"""Actions that move a thing about, or put something in it, and say nothing of its purpose."""

_FILLERS = word_set("is a an the be type kind class of has have very my p")
_DEMANDING = word_set("requires needs uses")
_BETWEEN_THINGS = _DEMANDING | word_set("fits compatible required needed supports")
_ABILITY = _BETWEEN_THINGS | word_set(
    "can able capable capability capabilities affords afford affordance for suitable suited suits "
    "works function purpose use used provides enables serves"
)
_ABILITY_FILLERS = word_set("to as good usable useful do perform performs task action tool")
_PREPOSITIONS = word_set("at in on inside into onto with from by to under near using")
_PLACING = (
    word_set("at in on inside under near ontop ontable onfloor located stored kept placed where")
    | PLACE_CLASSES
)
_CONTAINING = word_set("contains contain holds stores has")
_INSIDE = _CONTAINING | word_set("in inside")
_HELD = word_set("holding held holds carrying carried have has inventory inhand grasped lh rh")
_NEIGHBOURING = word_set("connected adjacent next nextto beside reach link linked path")
_CLASSIFYING = word_set("isa type kind class category instance instanceof")
_DESCRIBING = word_set("made material color colour size weight shape owner owns belongs")
_STATES = word_set(
    "clean dirty empty full hot cold warm cool wet dry damp open closed shut available unavailable "
    "present exists missing lost found known seen visible reachable accessible free busy clear "
    "ready idle unused intact whole broken working functional operational usable ok on off raw "
    "fresh new old stock state status not"
)
_TRAITS_IN_ED = word_set("insulated serrated pointed rated approved bottomed handled bladed lidded")


class Sense(Enum):
    """What a fact says about a thing."""

    ABILITY = auto()  # (can-saute pan), (used-for pan saute), (requires omelette pan)
    TRAIT = auto()  # (is-pan pan), (is-a pan1 pan), (heatproof pan)
    DESCRIPTION = auto()  # (made-of pan steel)
    PLACE = auto()  # (at pan shelf), (on-shelf pan), (holding pan)
    STATE = auto()  # (clean pan), and whatever else actions bring about


ROLE = (Sense.ABILITY, Sense.TRAIT)


def sense_of(task: Task, atom: Atom) -> Sense:
    name, arity = atom[0], len(atom) - 1
    words = task.words(name)
    if _is_ability(words) and name not in task.added:
        return Sense.ABILITY
    if not _DESCRIBING.isdisjoint(words) and name not in task.changing:
        return Sense.DESCRIPTION
    if is_held(task, atom) or placed_at(task, name) is not None:
        return Sense.PLACE
    said = label_words(task, atom) if arity == 2 and "property" in words else content(words)
    if name in task.changing or not _NEIGHBOURING.isdisjoint(words):
        return Sense.STATE
    # The last word decides: `(is-clean ?x)` is a state, and `(dry-mop ?x)` a kind.
    return Sense.STATE if said and _is_state_word(said[-1]) else Sense.TRAIT


def placed_at(task: Task, predicate: str) -> int | None:
    """Where in its atom a predicate of place has the thing: 1 for `at`, 2 for `contains`."""
    words, signature = task.words(predicate), task.signatures[predicate]
    if _is_ability(words) or not _NEIGHBOURING.isdisjoint(words):
        return None
    if len(signature) == 1:  # `(on-shelf ?x)`, but not `(is-on ?x)` or `(room ?x)`.
        said = content(words)
        return 1 if len(said) > 1 and said[0] in _PLACING & _PREPOSITIONS else None
    if len(signature) != 2 or is_kind_link(task, predicate):
        return None
    is_place = [is_place_type(task, type_name) for type_name in signature]
    if is_place[0] != is_place[1]:
        return 2 if is_place[0] else 1
    if not _PLACING.isdisjoint(words):
        return 1
    return 2 if _CONTAINING.issuperset(words) else None


def thing_and_place(task: Task, atom: Atom) -> tuple[str, str] | None:
    """What is where, if the atom says that of two objects."""
    at = placed_at(task, atom[0]) if len(atom) == 3 else None
    return None if at is None else (atom[at], atom[3 - at])


def is_inside(task: Task, predicate: str) -> bool:
    return not _INSIDE.isdisjoint(task.words(predicate))


def role_needs(task: Task, slot: Slot) -> list[Atom]:
    """What a slot asks of the kind and abilities of whatever fills it."""
    return [need for need in slot.needs if sense_of(task, need) in ROLE]


def is_telling(task: Task, fact: Atom) -> bool:
    return len(fact) > 2 or not GENERIC.issuperset(label_words(task, fact))


def is_guarded(task: Task, slot: Slot) -> bool:
    """Whether the domain has its own view of what can fill a slot."""
    is_narrow = not GENERIC.issuperset(content(task.words(slot.type)))
    return is_narrow or any(is_telling(task, need) for need in role_needs(task, slot))


def is_place_type(task: Task, type_name: str) -> bool:
    return any(not PLACE_CLASSES.isdisjoint(task.words(t)) for t in task.lineage(type_name))


def is_held(task: Task, atom: Atom) -> bool:
    return atom[0] in task.changing and _HELD.issuperset(set(task.words(atom[0])) - AGENTS - {"is"})


def is_kind_link(task: Task, predicate: str) -> bool:
    """Whether this is like `(is-a pan1 frying-pan)`."""
    words = task.words(predicate)
    is_named_so = words in (["is", "a"], ["is"]) or not _CLASSIFYING.isdisjoint(words)
    return is_named_so and len(task.signatures[predicate]) == 2 and predicate not in task.changing


def takes_a_label(task: Task, predicate: str) -> bool:
    """Whether its second argument is a kind, a use, a material or a property, and not a thing."""
    words = content(task.words(predicate))
    is_for_uses = _ABILITY_FILLERS.union(_ABILITY - _BETWEEN_THINGS).issuperset(words)
    is_for_traits = "property" in words or "made" in words or "material" in words
    return is_kind_link(task, predicate) or (_is_ability(words) and is_for_uses) or is_for_traits


def content(words: Sequence[str]) -> list[str]:
    """The words that carry meaning: the `pan` of `is-a-pan` and of `pan_b`."""
    return [word for word in words if word not in _FILLERS and len(word) > 1]


def label_words(task: Task, atom: Atom) -> list[str]:
    """What a trait calls its thing: `pan`, for `(is-pan ?x)` and for `(is-a ?x pan)`."""
    if len(atom) == 2:
        return content(task.words(atom[0]))
    return content(task.words(atom[2])) if len(atom) == 3 and "?" not in atom[2] else []


def ability_words(task: Task, atom: Atom, thing: str) -> list[str]:
    """The use that a fact gives `thing`, from its predicate or else from its other arguments."""
    said = content(task.words(atom[0]))
    if atom[1] == thing and not _DEMANDING.isdisjoint(said):  # A need is not an ability.
        return []
    own = [word for word in said if word not in _ABILITY | _ABILITY_FILLERS]
    others = [term for term in atom[1:] if term != thing and not term.startswith("?")]
    return _before_preposition(own) or [w for name in others for w in content(task.words(name))]


def action_words(task: Task, action: str, *, whole: bool = False) -> list[str]:
    """An action's job: `cut bread` for `cut-bread-with-knife`. Empty if it only moves things."""
    words = [word for word in content(task.words(action)) if word not in ("do", "use", "robot")]
    if words and words[0] in HANDLING:
        return []
    return words if whole else _before_preposition(words)


def _before_preposition(words: Sequence[str]) -> list[str]:
    return list(words[: next((at for at, w in enumerate(words) if w in _PREPOSITIONS), None)])


def _is_ability(words: Sequence[str]) -> bool:
    # `(is-can ?x)` and `(watering-can ?x)` name kinds, and `(used ?x)` and `(in-use ?x)` states.
    if len(words) > 1 and words[-1] in ("can", "use", "used"):
        return words[0] in ("can", "has")
    return words not in (["can"], ["used"]) and not _ABILITY.isdisjoint(words)


def _is_state_word(word: str) -> bool:
    is_participle = len(word) > 4 and word.endswith("ed") and word not in _TRAITS_IN_ED
    return word in _STATES or is_participle
