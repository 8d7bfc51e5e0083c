"""The places that a search can visit, and how they lie within one another."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...common.memo import Memo
from ...knowledge import AT_LOCATION, Thing, places_implied
from ...knowledge.catalogue import Catalogue
from ...knowledge.catalogue.table import items_of
from ..model.experience import OwnPlace
from ..model.facts import LIKELY, Attribute, display_name, is_own_place
from ..query.place_names import is_room
from ..query.questions import listed
from ..structure.situation import Situation

# An environment has the places that lie in it with at least this probability.
_USUALLY_PRESENT = 0.25
_TABLE_TOPS, _BESIDE_A_TABLE = ("table", "counter"), 0.25
_LEAST_HANDINESS = 0.005
_BYTES_PER_SITE = 2_000


class Site(NamedTuple):
    """One place to search. `concept` is what queries call it, and `kind` is a word.

    `room` is the word for its room, if that is known. `around` has all else that being there
    implies. One that `is_named`, by a map or by the caller, is always a place of its own.
    """

    name: str
    concept: str
    kind: str
    room: str | None = None
    around: tuple[str, ...] = ()
    is_named: bool = True
    room_name: str | None = None


class Layout:
    """Some sites as arrays. Those that end in `_at` are indices into `concepts`.

    The index -1 stands for no concept. A site whose room is not known has several to choose from.
    """

    def __init__(self, sites: Sequence[Site], environment: str, catalogue: Catalogue | None):
        self.sites = sites
        self._catalogue = catalogue
        self._environment = environment
        rooms = [self._rooms_of(site) for site in sites]
        finer = [self._finer_kinds(site) for site in sites]
        words = [*(site.kind for site in sites), *(c for own in (*rooms, *finer) for c in own)]
        number = {concept: at for at, concept in enumerate(dict.fromkeys(words))}
        self.concepts = list(number)
        self.kind_at = np.array([number[site.kind] for site in sites], dtype=np.intp)
        self.rooms_at = _padded([[number[room] for room in own] for own in rooms], -1)
        self.room_shares = _padded([list(own.values()) for own in rooms], 0.0)
        self.finer_at = _padded([[number[kind] for kind in own] for own in finer], -1)

        self.is_named = np.array([site.is_named for site in sites], dtype=bool)
        room_names = {site.room_name for site in sites}
        self.is_room = np.array(
            [self._is_room(s.kind) or s.name in room_names for s in sites], dtype=bool
        )
        self.is_asked = any(site.is_named and not is_own_place(site.concept) for site in sites)
        self.has_room = np.array([site.room is not None for site in sites], dtype=bool)
        self.is_generic = np.array([self._is_generic(site.kind) for site in sites], dtype=bool)
        self.inner_cm = np.array([self._inner_cm(site.kind) for site in sites])
        handiness = _handiness(catalogue) if catalogue else {}
        self.handiness = np.array(
            [handiness.get(site.kind, _LEAST_HANDINESS if catalogue else 0) for site in sites]
        )
        groups = [
            (site.kind, site.room if is_generic else None, site.is_named)
            for site, is_generic in zip(sites, self.is_generic, strict=True)
        ]
        first = {group: at for at, group in enumerate(groups)}
        self.twins = np.array([first[group] for group in groups], dtype=np.intp)

        self._inside: dict[str, list[int]] = {}
        for at, site in enumerate(sites):
            for concept in dict.fromkeys([site.concept, *site.around]):
                self._inside.setdefault(concept, []).append(at)
        self.site_of = {site.concept: at for at, site in enumerate(sites)}
        self._contents = Memo(_BYTES_PER_SITE * len(sites))
        self.rooms = np.flatnonzero(self.is_room)
        rooms_named = [sites[at] for at in self.rooms.tolist()]
        # A room of the user's in which nothing is named stands for all the furniture of its kind.
        is_bare = [
            is_own_place(s.concept) and len(self._inside[s.concept]) == 1 for s in rooms_named
        ]
        self.is_bare_room = np.array(is_bare, dtype=bool)
        self.room_concepts = tuple(
            site.kind if bare else site.concept
            for site, bare in zip(rooms_named, is_bare, strict=True)
        )
        self.finer_pairs = self._pairs(is_finer=True)
        self.holder_pairs = self._pairs(is_finer=False)

    def inside(self, concept: str, room_at: np.ndarray) -> np.ndarray:
        """Which sites are a place or lie in it, if each is in the room that `room_at` gives it."""
        found = np.full(len(self.sites), concept == self._environment)
        found[self.contents((concept,), room_at)[1]] = True
        return found

    def contents(self, concepts: tuple[str, ...], room_at: np.ndarray) -> np.ndarray:
        """The same for many places: the index of a place above that of each site in it."""
        if (known := self._contents.get(concepts)) is None:
            pairs = [
                (at, site) for at, c in enumerate(concepts) for site in self._inside.get(c, ())
            ]
            rooms = [at for at, concept in enumerate(concepts) if self._is_room(concept)]
            above = [*map(self._above, self.concepts), ()]
            is_such = np.array([[concepts[at] in own for own in above] for at in rooms], dtype=bool)
            known = _rows(pairs), np.array(rooms, dtype=np.intp), is_such.reshape(-1, len(above))
            self._contents.keep(concepts, known, 16 * len(pairs) + is_such.size)
        fixed, room_numbers, is_such = known
        room, site = np.nonzero(is_such[:, np.where(self.has_room, -1, room_at)])
        return np.hstack([fixed, [room_numbers[room], site]])

    def _pairs(self, is_finer: bool) -> np.ndarray:
        """[outer or inner, pair]: each site with those of a finer kind, or with those it holds."""
        pairs = [
            (outer, inner)
            for outer, site in enumerate(self.sites)
            for inner in self._inside[site.concept]
            if inner != outer
            and not self.is_room[inner]
            and (site.concept in self._above(self.sites[inner].kind)) == is_finer
        ]
        return _rows(pairs)

    def _above(self, place: str) -> Sequence[str]:
        catalogue = self._catalogue
        return catalogue.places_above(place) if catalogue and place in catalogue.places else [place]

    def _is_room(self, place: str) -> bool:
        return self._catalogue is not None and is_room(place, self._catalogue)

    def _is_generic(self, place: str) -> bool:
        """Whether its contents depend on its room, as a drawer's do and a freezer's do not."""
        catalogue = self._catalogue
        if catalogue is None or place not in catalogue.places:
            return True
        rooms = {next(iter(_rooms(kind, catalogue)), None) for kind in _finer(catalogue)[place]}
        return len(rooms) > 1 and not self._is_room(place)

    def _rooms_of(self, site: Site) -> dict[str, float]:
        catalogue = self._catalogue
        if site.room is not None:
            return {site.room: 1.0}
        if catalogue is None or site.kind not in catalogue.places or self._is_room(site.kind):
            return {}
        rooms = _rooms(site.kind, catalogue).items()
        near = {room: p for room, p in rooms if is_present(room, self._environment, catalogue)}
        return {room: p / max(near.values()) for room, p in near.items()}

    def _finer_kinds(self, site: Site) -> list[str]:
        """What a generic place may be in its room: in a bathroom, a medicine cabinet."""
        catalogue = self._catalogue
        if catalogue is None or site.room is None or not self._is_generic(site.kind):
            return []
        return [
            kind
            for kind in _finer(catalogue).get(site.kind, ())
            if max(_rooms(kind, catalogue).get(room, 0) for room in self._above(site.room))
            >= _USUALLY_PRESENT
        ]

    def _inner_cm(self, place: str) -> float:
        row = self._catalogue.places.get(place) if self._catalogue else None
        return (row and row.inner_cm) or math.inf


def layout_of(situation: Situation, kind: Thing, asked: Sequence[Site] | None) -> Layout:
    """The user's own places, and those `asked` for or else, with no map, the environment's."""
    experience, setting = situation.experience, situation.setting
    model, catalogue = situation.model, catalogue_of(situation)
    key = ("layout", None if asked is None else tuple(asked), None if catalogue else kind)
    if (known := model.memo.get(key)) is not None:
        return known
    environment = environment_of(situation)
    words: list[str] = []
    if not has_map(situation):
        if asked is None:
            words = [*_usual_places(situation, kind, catalogue), *model.told_places]
        elif catalogue:
            rooms = {site.kind for site in asked if is_room(site.kind, catalogue)}
            words = [place for room in rooms for place in _places_in(room, catalogue)]
    places = tuple(experience.places.values())
    # Observations make a new model, but seldom a new layout.
    shared = (*key, places, tuple(words))
    if (layout := setting.names.get(shared)) is None:
        sites = [*(_own_site(situation, place) for place in places), *(asked or ())]
        sites += _further_sites(dict.fromkeys(words), sites, environment, catalogue)
        layout = Layout(sites, environment, catalogue)
        setting.names.keep(shared, layout, _BYTES_PER_SITE * len(sites))
    return model.memo.keep(key, layout, _BYTES_PER_SITE * len(layout.sites))


def catalogue_of(situation: Situation) -> Catalogue | None:
    """None if the network knows no places but its own."""
    knowledge = situation.knowledge
    is_used = knowledge.profile.uses_catalogue and situation.setting.stored is None
    return knowledge.pack.catalogue if is_used else None


def has_map(situation: Situation) -> bool:
    return any(place.is_mapped for place in situation.experience.places.values())


def environment_of(situation: Situation) -> str:
    environment = situation.setting.environment or "house"
    return environment if environment in situation.knowledge.pack.catalogue.places else "house"


def around_word(place: str, catalogue: Catalogue) -> tuple[str, ...]:
    """The more general places, and the furniture that always holds this one."""
    if place not in catalogue.places:
        return ()
    return tuple(
        outer
        for outer, share in places_implied(place, catalogue).items()
        if share > LIKELY and is_room(outer, catalogue) == is_room(place, catalogue)
    )


def _usual_places(situation: Situation, kind: Thing, catalogue: Catalogue | None) -> list[str]:
    if catalogue is not None:
        return _places_in(environment_of(situation), catalogue)
    return [s.concept for s in listed(situation, AT_LOCATION, [kind]) if isinstance(s, Attribute)]


def _own_site(situation: Situation, place: OwnPlace) -> Site:
    catalogue, experience = situation.knowledge.pack.catalogue, situation.experience
    holders = [c for c in experience.enclosing(place.concept)[1:] if not is_own_place(c)]
    rooms = [c for c in holders if c in catalogue.places and catalogue.places[c].sort == "room"]
    outer = [c for c in holders if is_room(c, catalogue) and c != environment_of(situation)]
    room = None if is_room(place.kind, catalogue) else next(iter([*rooms, *outer]), None)
    around = tuple(situation.model.around(place.concept))
    # What holds furniture is a room, even if its kind is only "room" or "zone".
    is_furniture = (
        place.kind in catalogue.places and catalogue.places[place.kind].sort == "furniture"
    )
    room_names = (
        outer.id
        for outer in filter(None, map(experience.place_of_concept.get, around))
        if outer.kind == room or (is_furniture and outer.kind not in catalogue.places)
    )
    room_name = next(room_names, None)
    return Site(place.id, place.concept, place.kind, room, around, True, room_name)


def _further_sites(
    words: Iterable[str], named: Sequence[Site], environment: str, catalogue: Catalogue | None
) -> list[Site]:
    """A kind of place is left out if the user has named the real ones."""
    covered = {*(catalogue.places_above(environment) if catalogue else [environment])}
    covered |= {site.kind for site in named}
    for site in named:
        if catalogue and site.room is not None:
            finer = _finer(catalogue).get(site.kind, ())
            covered |= {k for k in finer if _rooms(k, catalogue).get(site.room, 0) > LIKELY}
    return [
        Site(display_name(c), c, c, None, around_word(c, catalogue) if catalogue else (), False)
        for c in words
        if c not in covered and not is_own_place(c)
    ]


def is_present(place: str, environment: str, catalogue: Catalogue) -> bool:
    implied, above = places_implied(place, catalogue), catalogue.places_above(environment)
    return any(implied.get(outer, 0) >= _USUALLY_PRESENT for outer in above)


@lru_cache(maxsize=64)
def _places_in(environment: str, catalogue: Catalogue) -> list[str]:
    return [place for place in catalogue.places if is_present(place, environment, catalogue)]


@lru_cache(maxsize=4096)
def _rooms(place: str, catalogue: Catalogue) -> Mapping[str, float]:
    """The rooms in which a place may stand, the likeliest first."""
    if is_room(place, catalogue):
        return {place: 1.0}
    row, found = catalogue.places[place], Counter[str]()
    if not row.within and row.kinds:
        return _rooms(row.kinds[0], catalogue)
    for holder, share in row.within.items():
        found.update({room: share * p for room, p in _rooms(holder, catalogue).items()})
    return dict(found.most_common())


@lru_cache(maxsize=4)
def _finer(catalogue: Catalogue) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {place: [] for place in catalogue.places}
    for place in catalogue.places:
        for general in catalogue.places_above(place)[1:]:
            found[general].append(place)
    return found


@lru_cache(maxsize=4)
def _handiness(catalogue: Catalogue) -> dict[str, float]:
    """How readily things are put down at each place, from 0 to 1.

    Tables and counters are made for it. The others go by how many rows leave a thing there.
    """
    cells = Counter(line.cell("left") for line in catalogue.things.lines.values())
    counts = Counter[str]()
    for cell in cells:
        places = (catalogue.places.find(item.strip("+. 0123456789")) for item in items_of(cell))
        for place in filter(None, places):
            counts.update(() if is_room(place, catalogue) else catalogue.places_above(place))
    most = max(counts.values(), default=1)
    found = {place: _BESIDE_A_TABLE * math.sqrt(count / most) for place, count in counts.items()}
    tops = [place for top in _TABLE_TOPS for place in (top, *_finer(catalogue)[top])]
    return found | dict.fromkeys(tops, 1.0)


def _rows(pairs: Sequence[tuple[int, int]]) -> np.ndarray:
    return np.array(pairs, dtype=np.intp).reshape(-1, 2).T


def _padded(rows: Sequence[Sequence[float]], filler: float) -> np.ndarray:
    width = max([1, *map(len, rows)])
    padded = [[*row, *[filler] * (width - len(row))] for row in rows]
    return np.array(padded, dtype=type(filler)).reshape(-1, width)
