"""Completion: weigh the signals for each fact, then apply the rules that structure gives."""

from collections.abc import Sequence

import numpy as np

from ..actions.signals import pattern_path, pattern_signals
from ..lexicon.concepts import IS_A, USED_FOR
from ..lexicon.things import Thing
from ..pack.pack import Pack
from .candidates import candidates_for
from .coefficients import AFFINITY, Coefficients, Signals, fitted, logistic
from .expected import expectation_signals
from .likeness import is_everyday, vectors_of
from .lookup import with_taxonomy
from .natures import is_hazard
from .rules import rulings
from .scores import MOST_FACTS, Basis, Scores, Support
from .stated import said_of, sources_of, stated_signals, supporting
from .structure import structure_signals
from .wording import Concepts

# Between these, a strength with no fact behind it is about the base rate: it says "unknown".
_GUESS_NO, _GUESS_YES = 0.03, 0.25
# A guess of "no" needs a concept that the language model has a word for.
_COVERED = 0.7
# The weight at which a fact is as likely as not on its own word. It is higher where the pack knows
# the thing and the concept well enough to doubt it.
_EVEN_WEIGHT, _EVEN_WEIGHT_IF_FAMILIAR = 0.8, 5.0
_SIGNALS_SHOWN, _NOTABLE_SHARE = 3, 0.5


def signals_for(things: Sequence[Thing], concepts: Concepts, pack: Pack) -> Signals:
    """Each signal, as an array that broadcasts to [thing, concept]."""
    patterns = pattern_signals(things, concepts, pack) if concepts.relation == USED_FOR else {}
    return {
        **patterns,
        **expectation_signals(things, concepts, pack),
        **stated_signals(things, concepts, pack),
        **structure_signals(things, concepts, pack),
    }


class Completion:
    def __init__(self, pack: Pack, coefficients: Coefficients | None = None) -> None:
        self._pack = pack
        self._coefficients = coefficients or fitted()

    def candidates(self, thing: Thing, relation: str) -> list[str]:
        return candidates_for(thing, relation, self._pack)

    def score(self, things: Sequence[Thing], relation: str, concepts: Sequence[str]) -> Scores:
        pack, weighing = self._pack, self._coefficients[relation]
        compared = Concepts.with_rivals(relation, tuple(concepts), pack)
        signals = signals_for(things, compared, pack)
        signals[AFFINITY] = weighing.affinity(vectors_of(things, pack), compared.vectors)
        departures = weighing.departures(signals)
        everyday = np.array([[is_everyday(thing, pack)] for thing in things])
        covered = (signals["expected.coverage"] >= _COVERED) | (relation == IS_A)
        plain = np.array([[not thing.modifiers] for thing in things])
        strengths = logistic(weighing.weigh(departures))
        strengths = _trusting(strengths, signals["stated.outright"], everyday & plain & covered)
        bases = self._bases(compared, signals, strengths, everyday & covered)
        reasons = np.full(strengths.shape, None, dtype=object)
        for ruling in rulings(things, compared, strengths, pack):
            strengths[ruling.cells] = ruling.strengths[ruling.cells]
            bases[ruling.cells] = ruling.basis
            reasons[ruling.cells] = ruling.reason

        def support(row: int, column: int) -> Support:
            ruled = [reasons[row, column]] if reasons[row, column] else []
            facts = ruled + self._facts(things[row], compared, column)
            shares = weighing.shares(departures[:, row, column])
            if not facts and shares.get("patterns", 0) >= _NOTABLE_SHARE:
                path = pattern_path(things[row], compared.wordings[column], pack)
                facts = [path] if path else []
            ranked = sorted(shares.keys() - {"prior"}, key=lambda f: (-abs(shares[f]), f))
            shown = tuple((family, round(shares[family], 2)) for family in ranked[:_SIGNALS_SHOWN])
            return Support(tuple(facts[:MOST_FACTS]), shown)

        scores = Scores(strengths[:, : len(concepts)], bases[:, : len(concepts)], support)
        return with_taxonomy(scores, things, concepts, pack) if relation == IS_A else scores

    def _facts(self, thing: Thing, concepts: Concepts, column: int) -> list[str]:
        found = [
            (source.distance, -statement.fit * abs(statement.fact.weight), str(statement.fact))
            for source in sources_of(thing, self._pack)
            for statement in supporting(
                said_of(source.subject, concepts.relation, self._pack), concepts.wordings[column]
            )
        ]
        return list(dict.fromkeys(text for *_, text in sorted(found)))

    def _bases(
        self, concepts: Concepts, signals: Signals, strengths: np.ndarray, familiar: np.ndarray
    ) -> np.ndarray:
        # That nobody mentions a danger is no sign of safety.
        harmless = np.array([not is_hazard(w.name, self._pack) for w in concepts.wordings])
        deniable = familiar & harmless
        plausible = strengths >= _GUESS_YES
        guessed = plausible | (deniable & (strengths <= _GUESS_NO))
        bases = np.where(guessed, Basis.SIMILARITY, Basis.NOTHING).astype(np.uint8)
        for basis, family in ((Basis.INHERITED, "inherited"), (Basis.STATED, "stated")):
            # A fact that the other signals overrule is noise, and the answer does not rest on it.
            bases[(signals[f"{family}.weight"] > 0) & plausible] = basis
            bases[(signals[f"{family}.denial"] > 0) & (strengths < 0.5)] = basis
        return bases


def _trusting(strengths: np.ndarray, outright: np.ndarray, familiar: np.ndarray) -> np.ndarray:
    """A firm fact holds whatever the other signals say, and so does a firm denial."""
    even = np.where(familiar, _EVEN_WEIGHT_IF_FAMILIAR, _EVEN_WEIGHT)
    doubt = 0.01 + 0.99 * 0.5 ** (np.expm1(np.abs(outright)) / even)
    return np.where(outright > 0, np.maximum(strengths, 1 - doubt), np.minimum(strengths, doubt))
