"""The default fragment source: the catalogue's word where it has one, and else a guess."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR
from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..weights.scorer import AFFINITY, Scorer, logistic, product
from .candidates import candidates_for
from .corrections import CORRECTIONS, corrected
from .descriptions import Description, Descriptions
from .features import concept_vectors, features_of
from .listings import listing_facts, looked_up
from .neighbours import FIT_TO_SWALLOW, is_food, neighbours_of
from .patterns import pattern_path
from .phrases import phrase_of
from .scores import MOST_FACTS, Basis, Scores, Support
from .stated import has_own_facts, own_facts, stated_facts

SCORER_NAMES = {IS_A: "kinds", AT_LOCATION: "places", HAS_PROPERTY: "properties", USED_FOR: "uses"}

UNLISTED = 0.002
# Rows list every property of these sorts, or their materials do.
_CLOSED_SORTS = frozenset({"state", "physical", "form", "hazard", "allergen", "content"})
_RISKY_SORTS = frozenset({"hazard", "allergen", "content"})
# A place or a use that follows less surely than this from a row is only a feature of the guess.
_FIRM = 0.45
# No guess says that a thing is fit to swallow, or fit for a job that a life depends on.
_MOST_IF_UNSAFE = 0.1
# Between these, a guess with no fact behind it is about the base rate: it says "unknown".
_GUESS_NO, _GUESS_YES = 0.03, 0.25
# The weight at which a user's fact is as likely as not. It takes more to overrule a row.
_EVEN_WEIGHT, _EVEN_WEIGHT_IF_CATALOGUED = 0.8, 5.0
_FEATURES_SHOWN, _NOTABLE_SHARE = 3, 0.5

# Plain numbers, since numpy is slow to read an enum.
_NOTHING, _SIMILARITY, _INHERITED, _STATED, _ = map(int, Basis)


class Caution(NamedTuple):
    """What to bear in mind of one concept, whatever the thing."""

    is_closed: bool = False
    is_risk: bool = False
    is_swallowed: bool = False
    is_critical: bool = False


class CatalogueSource:
    def __init__(self, pack: Pack, scorer_named: Callable[[str], Scorer] = Scorer.shipped) -> None:
        self._pack = pack
        self._scorer_named = scorer_named

    def candidates(self, thing: Thing, relation: str) -> list[str]:
        return candidates_for(thing, relation, self._pack)

    def score(self, things: Sequence[Thing], relation: str, concepts: Sequence[str]) -> Scores:
        pack = self._pack
        described = Descriptions.of(things, pack)
        strengths, is_settled = settled_by_rows(described, relation, concepts)
        if relation == HAS_PROPERTY and is_settled.any():
            strengths = corrected(strengths, described, concepts, self._scorer_named(CORRECTIONS))
        bases = np.full(strengths.shape, _STATED, dtype=np.uint8)
        if not is_settled.all():
            columns = np.flatnonzero(~is_settled.all(axis=0)).tolist()
            guesses, grounds = self._guesses(described, relation, [concepts[c] for c in columns])
            is_open = ~is_settled[:, columns]
            strengths[:, columns] = np.where(is_open, guesses, strengths[:, columns])
            bases[:, columns] = np.where(is_open, grounds, _STATED)
        overruled = {}
        if has_own_facts(pack):
            overruled = self._overrule(things, relation, concepts, strengths, bases)

        def support(row: int, column: int) -> Support:
            if (row, column) in overruled:
                return Support((overruled[row, column],))
            if is_settled[row, column]:
                entry, concept = described.each[row].entry, concepts[column]
                facts = listing_facts(entry, relation, concept, pack.catalogue)
                facts = facts or [f"catalogue: {entry.name} does not list: {concept}"]
                return Support(tuple(facts[:MOST_FACTS]))
            return self._support_of_guess(things[row], relation, concepts[column])

        return Scores(strengths, bases, support)

    def _guesses(
        self, things: Descriptions, relation: str, concepts: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The strength and the basis of every cell."""
        scorer = self._scorer_named(SCORER_NAMES[relation])
        phrases = [phrase_of(relation, concept, self._pack) for concept in concepts]
        features = features_of(things, relation, phrases)
        along = product(concept_vectors(phrases), scorer.concept_axes)
        strengths = logistic(
            scorer.log_odds(features) + product(things.along_axes(scorer), along.T)
        )

        cautions = [caution_for(relation, concept, self._pack) for concept in concepts]
        for column, caution in enumerate(cautions):
            if caution.is_critical:
                strengths[:, column] *= _MOST_IF_UNSAFE
            elif caution.is_swallowed:
                strengths[~things.remembered(_are_foods), column] *= _MOST_IF_UNSAFE

        # That nobody mentions a danger is no sign of safety.
        is_deniable = [
            phrase.vectors[0].any() and not c.is_risk
            for phrase, c in zip(phrases, cautions, strict=True)
        ]
        is_plausible = strengths >= _GUESS_YES
        is_guessed = is_plausible | ((strengths <= _GUESS_NO) & is_deniable)
        bases = np.where(is_guessed, _SIMILARITY, _NOTHING)
        if not things.is_catalogued.all():
            # A fact that the other features overrule is noise, and the answer does not rest on it.
            is_plausible &= ~things.is_catalogued[:, None]
            bases[is_plausible & (features["inherited.weight"] > 0)] = _INHERITED
            bases[is_plausible & (features["stated.weight"] > 0)] = _STATED
        return strengths, bases

    def _overrule(
        self,
        things: Sequence[Thing],
        relation: str,
        concepts: Sequence[str],
        strengths: np.ndarray,
        bases: np.ndarray,
    ) -> dict[tuple[int, int], str]:
        """Bound the strengths by users' own facts, and return the fact behind each such cell."""
        column_of = {concept: column for column, concept in enumerate(concepts)}
        overruled = {}
        for row, thing in enumerate(things):
            facts = own_facts(thing, relation, self._pack)
            for concept in facts.keys() & column_of.keys():
                cell, weight = (row, column_of[concept]), facts[concept].weight
                is_known = (
                    thing.is_catalogued and phrase_of(relation, concept, self._pack).is_declared
                )
                even = _EVEN_WEIGHT_IF_CATALOGUED if is_known else _EVEN_WEIGHT
                doubt = 0.01 + 0.99 * 0.5 ** (abs(weight) / even)
                bound = (
                    max(strengths[cell], 1 - doubt) if weight > 0 else min(strengths[cell], doubt)
                )
                if doubt < 0.5 and bound != strengths[cell]:
                    strengths[cell], bases[cell] = bound, _STATED
                    overruled[cell] = str(facts[concept])
        return overruled

    def _support_of_guess(self, thing: Thing, relation: str, concept: str) -> Support:
        pack, scorer = self._pack, self._scorer_named(SCORER_NAMES[relation])
        described, phrase = Descriptions.of([thing], pack), phrase_of(relation, concept, pack)
        shares = scorer.shares(
            scorer.standardised(features_of(described, relation, [phrase]))[0, 0]
        )
        along = concept_vectors([phrase])[0] @ scorer.concept_axes
        shares[AFFINITY] = float(described.along_axes(scorer)[0] @ along)
        facts = _row_facts(described.each[0], relation, concept, pack)
        facts += stated_facts(thing, relation, concept, pack)
        if not facts and not thing.is_catalogued and shares.get("patterns", 0) >= _NOTABLE_SHARE:
            facts = [path] if (path := pattern_path(thing, phrase, pack)) else []
        ranked = sorted(
            shares.keys() - {"prior"}, key=lambda family: (-abs(shares[family]), family)
        )
        shown = tuple((family, round(shares[family], 2)) for family in ranked[:_FEATURES_SHOWN])
        return Support(tuple(facts[:MOST_FACTS]), shown)


def settled_by_rows(
    things: Descriptions, relation: str, concepts: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """What the things' rows give, and the cells for which that is the answer."""
    strengths = looked_up(things.listed(relation), concepts)
    if relation == HAS_PROPERTY:
        is_closed = [caution_for(relation, concept, things.pack).is_closed for concept in concepts]
        is_settled = np.ones(strengths.shape, dtype=bool)
        if not all(is_closed):  # Of any other property, a material gives only a hint.
            is_settled = (
                looked_up([one.entry.properties for one in things.each], concepts) > 0
            ) | is_closed
    else:
        is_settled = strengths >= _FIRM
    return np.maximum(strengths, UNLISTED), is_settled & things.is_catalogued[:, None]


@lru_cache(maxsize=8192)
def caution_for(relation: str, concept: str, pack: Pack) -> Caution:
    catalogue = pack.catalogue
    if relation == HAS_PROPERTY and concept in catalogue.properties:
        sort = catalogue.properties[concept].sort
        is_risk = sort in _RISKY_SORTS or concept in ("dangerous", "combustible")
        return Caution(sort in _CLOSED_SORTS, is_risk, concept in FIT_TO_SWALLOW)
    if relation == USED_FOR and concept in catalogue.uses:
        involved = catalogue.uses[concept].involves
        exposures = {implied for name in involved for implied in catalogue.exposures_implied(name)}
        return Caution(is_swallowed="swallowed" in exposures, is_critical="critical" in exposures)
    if relation == IS_A and concept in catalogue.things:
        return Caution(is_swallowed="food" in catalogue.kinds_above(concept))
    return Caution()


def _are_foods(things: Descriptions) -> np.ndarray:
    return np.array([is_food(thing, things.pack) for thing in things.things], dtype=bool)


def _row_facts(described: Description, relation: str, concept: str, pack: Pack) -> list[str]:
    """What the thing's own row says of a concept, or else what its neighbours' rows do."""
    if described.thing.is_catalogued:
        return listing_facts(described.entry, relation, concept, pack.catalogue)
    return [
        f"{fact}; {described.thing.name} is like it"
        for row, _ in neighbours_of(described.thing, pack)[:2]
        for fact in listing_facts(row, relation, concept, pack.catalogue)[:1]
    ]
