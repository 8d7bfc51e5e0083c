"""ConceptNet's names for relations and terms, and batches of edges in compact form."""

from array import array
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...common.limits import MAX_NAME_CHARACTERS
from ..pack.spelling import squeezed
from .archives import Shard
from .reports import MalformedError, NotWantedError, Tally

CONCEPTNET_LICENCE = "CC BY-SA 4.0"
MAX_WEIGHT = 1000
OTHER_LANGUAGE, EXTERNAL_LINK = "other languages", "external links"

RELATIONS = sorted(
    "Antonym AtLocation CapableOf Causes CausesDesire CreatedBy DefinedAs DerivedFrom Desires "  # noqa: SIM905
    "DistinctFrom Entails EtymologicallyDerivedFrom EtymologicallyRelatedTo FormOf HasA "
    "HasContext HasFirstSubevent HasLastSubevent HasPainCharacter HasPainIntensity "
    "HasPrerequisite HasProperty HasSubevent InheritsFrom InstanceOf IsA LocatedNear MadeOf "
    "MannerOf MotivatedByGoal ObstructedBy PartOf ReceivesAction RelatedTo SimilarSize SimilarTo "
    "SymbolOf Synonym UsedFor capital field genre genus influencedBy knownFor language leader "
    "occupation product".split()
)
_NUMBER_OF = {name.lower(): number for number, name in enumerate(RELATIONS)}
_IS_A = RELATIONS.index("IsA")

EDGE = np.dtype(
    [("start", "i4"), ("relation", "u1"), ("end", "i4"), ("weight", "f4"), ("one_sense", "?")]
)
"""`one_sense` marks an IsA that its tag confines to a WordNet sense, or to one that is no noun."""


class Edges(NamedTuple):
    """`rows` are of the type `EDGE`, and count their terms and relations from 0."""

    terms: list[str]
    rows: np.ndarray
    tally: Tally


class Assertion(NamedTuple):
    """One row of any source, as it is written there."""

    relation: str
    start: str
    end: str
    weight: float


class EdgeCollector:
    def __init__(self) -> None:
        self.tally = Tally()
        self._terms: dict[str, int] = {}
        self._numbers = array("d")

    def add(self, assertion: Assertion) -> None:
        relation, sign = _relation(assertion.relation)
        (start, tag), (end, _) = _term(assertion.start), _term(assertion.end)
        if not abs(assertion.weight) <= MAX_WEIGHT:
            raise MalformedError(f"the weight is not between -{MAX_WEIGHT} and {MAX_WEIGHT}")
        if assertion.weight == 0:
            raise NotWantedError("weight 0")
        one_sense = relation == _IS_A and tag.startswith(("n/wn", "v", "a", "s", "r"))
        terms = self._terms
        start_at, end_at = terms.setdefault(start, len(terms)), terms.setdefault(end, len(terms))
        weight = -abs(assertion.weight) if sign < 0 else assertion.weight
        self._numbers.extend((start_at, relation, end_at, weight, one_sense))
        self.tally.kept += 1

    def edges(self) -> Edges:
        columns = np.array(self._numbers).reshape(-1, len(EDGE.descr)).T
        rows = np.asarray(np.rec.fromarrays(list(columns), dtype=EDGE))
        return Edges(list(self._terms), rows, self.tally)


def edges_of_lines(
    read_line: Callable[[int, bytes], Assertion | str | None], shard: Shard
) -> Edges:
    """`read_line` gives an assertion, the kind of row to skip, or None for a line with no row."""
    collector = EdgeCollector()
    skipped = collector.tally.skipped
    for number, line in enumerate(shard.content.splitlines(), shard.first_line):
        try:
            row = read_line(number, line)
            # Nine rows in ten of the dump are skipped, which is too many for exceptions.
            if isinstance(row, str):
                skipped[row] += 1
            elif row is not None:
                collector.add(row)
        except NotWantedError as kind:
            skipped[str(kind)] += 1
        except UnicodeDecodeError:
            collector.tally.reject(f"line {number}", "not UTF-8 text")
        except MalformedError as error:
            collector.tally.reject(f"line {number}", error)
    return collector.edges()


@lru_cache(maxsize=1000)
def _relation(name: str) -> tuple[int, int]:
    """A relation's number, and -1 if it is negated. Of `IsA|DefinedAs`, the first counts."""
    key = squeezed(name.partition("|")[0].rstrip("/").rpartition("/")[2]).lower()
    if key == "externalurl":
        raise NotWantedError(EXTERNAL_LINK)
    if (number := _NUMBER_OF.get(key.removeprefix("not"))) is None:
        raise MalformedError(f"'{name}' is not a relation of ConceptNet")
    return number, -1 if key.startswith("not") else 1


def _term(name: str) -> tuple[str, str]:
    """The words of a name or of a URI such as `/c/en/pan/n/wn/artifact`, and its sense tag."""
    tag = ""
    if name.startswith("/c/"):
        language, _, rest = name[3:].partition("/")
        if language != "en":
            raise NotWantedError(OTHER_LANGUAGE)
        name, _, tag = rest.partition("/")
    if not name:
        raise MalformedError("a term is missing")
    if len(name) > MAX_NAME_CHARACTERS:
        raise MalformedError(f"a term is longer than {MAX_NAME_CHARACTERS} characters")
    return name, tag
