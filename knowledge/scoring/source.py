"""The default fragment source: the catalogue's word where it has one, and else a guess."""

from collections.abc import Callable, Sequence

import numpy as np

from ..lexicon.concepts import AT_LOCATION, HAS_PROPERTY, IS_A, USED_FOR
from ..lexicon.things import Thing
from ..pack.pack import Pack
from ..weights.scorer import AFFINITY, Scorer, logistic, product
from .candidates import candidates_for
from .cautions import caution_for
from .corrections import CORRECTIONS, corrected
from .descriptions import Description, Descriptions
from .features import concept_vectors, features_of
from .grid import Grid
from .listings import listing_facts
from .neighbours import is_food, neighbours_of
from .patterns import pattern_path
from .phrases import phrase_of
from .scores import MOST_FACTS, Basis, Scores, Support
from .stated import has_own_facts, own_facts, stated_facts

SCORER_NAMES = {IS_A: "kinds", AT_LOCATION: "places", HAS_PROPERTY: "properties", USED_FOR: "uses"}

# A place or a use that follows less surely than this from a row is only a feature of the guess.
_FIRM = 0.45
# A guess at furniture that a row implies keeps at least this share of the row's figure.
_LEAST_OF_IMPLIED = 0.6
# No guess says that a thing is fit to swallow, or fit for a job that a life depends on.
_MOST_IF_UNSAFE = 0.1
# Between these, a guess with no fact behind it is about the base rate: it says "unknown".
_GUESS_NO, _GUESS_YES = 0.03, 0.25
# The weight at which a user's fact is as likely as not. It takes more to overrule a row.
_EVEN_WEIGHT, _EVEN_WEIGHT_IF_CATALOGUED = 0.8, 5.0
_FEATURES_SHOWN, _NOTABLE_SHARE = 3, 0.5

# Plain numbers, since numpy is slow to read an enum.
_NOTHING, _SIMILARITY, _INHERITED, _STATED, _ = map(int, Basis)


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
            is_open, listed = ~is_settled[:, columns], strengths[:, columns]
            if relation == AT_LOCATION:
                is_implied = (listed >= _FIRM) & described.is_catalogued[:, None]
                guesses = np.maximum(guesses, _LEAST_OF_IMPLIED * listed * is_implied)
                grounds[is_implied] = _INHERITED
            strengths[:, columns] = np.where(is_open, guesses, listed)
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
            is_said = is_plausible & (features["stated.weight"] > 0)
            bases[is_said | (is_plausible & (features["inherited.weight"] > 0))] = _INHERITED
            bases[is_said & [[not thing.modifiers] for thing in things.things]] = _STATED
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
                if doubt < 0.5:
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
    cautions = [caution_for(relation, concept, things.pack) for concept in concepts]
    strengths = things.listed(relation).columns(concepts)
    if relation == HAS_PROPERTY:
        is_settled = np.ones(strengths.shape, dtype=bool)
        # Of any other property, a material gives only a hint.
        only_if_named = [not caution.is_closed for caution in cautions]
    else:
        is_settled = strengths >= _FIRM
        # What is on a pantry shelf or a bathroom counter is not on "the shelf" or "the counter".
        only_if_named = [caution.is_furniture for caution in cautions]
    if any(only_if_named):
        is_named = things.remembered(_named, relation).columns(concepts) > 0
        is_settled &= is_named | np.logical_not(only_if_named)
    is_settled &= things.is_catalogued[:, None]
    return np.maximum(strengths, [caution.unlisted for caution in cautions]), is_settled


def _named(things: Descriptions, relation: str) -> Grid:
    """The properties, or else the places, that each row names itself."""
    entries = [one.entry for one in things.each]
    if relation == HAS_PROPERTY:
        return Grid([entry.properties for entry in entries])
    columns = ((entry.kept, entry.left, *entry.places_if.values()) for entry in entries)
    return Grid([{place: 1.0 for column in own for place in column} for own in columns])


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
