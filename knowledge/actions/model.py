"""A method with its fitted weights. `tools/fit_weights.py` writes the shipped ones."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, cast

from ...common.errors import FileError, InputError
from ...common.files import PathLike, atomic_write, read_text
from ..lexicon.concepts import relation_named
from ..pack.pack import Pack
from ..scoring.walks import Finding
from ..weights.scorer import FOLDER
from .combined import Combination
from .methods import COMBINED, EMBEDDING, METHODS, Judge, TopK, method_named
from .pairs import Measures, Resolved, measure_pairs, resolve_all
from .patterns import PATTERN_RELATIONS, Cluster

FILE = FOLDER / "actions.json"
FORMAT, VERSION = "situated-affordances", 2


class Affordance(NamedTuple):
    """`score` is the method's own figure, and `affords` is whether it is above the threshold.

    Only `combined` gives a true probability. For another method it is the score, rescaled so that
    the threshold falls at 0.5.
    """

    object: str
    action: str
    sense: str
    probability: float
    affords: bool
    score: float


class Reasons(NamedTuple):
    """The figures that a score is made of, and the patterns that connect the pair."""

    signals: dict[str, float]
    patterns: list[Finding]


@dataclass(frozen=True)
class AffordanceModel:
    method: str
    judge: Judge

    @staticmethod
    def open(
        source: "PathLike | AffordanceModel | None" = None, method: str | None = None
    ) -> "AffordanceModel":
        """A saved model, or the shipped one of a method. A model is returned as it is."""
        if isinstance(source, AffordanceModel):
            models = {source.method: source}
        else:
            models = _shipped() if source is None else _read(source)
        name = next(iter(models)) if method is None else method_named(method).name
        if name not in models:
            raise InputError(f"the model is of the method {', '.join(models)}, and not of {name}")
        return models[name]

    def save(self, path: PathLike) -> None:
        write_models([self], path)

    def adjusted(
        self,
        *,
        threshold: float | None = None,
        cluster: Iterable[str] | None = None,
        top_k: int | None = None,
    ) -> "AffordanceModel":
        """With another threshold, a cluster of fewer relations, or another k for `embedding`."""
        judge = self.judge
        if top_k is not None:
            if self.method != EMBEDDING or threshold is not None or top_k < 1:
                raise InputError("top-k is from 1 up, and is the embedding method's threshold")
            threshold = TopK.of(top_k).threshold
        if threshold is not None:
            if not 0 < threshold < 1:
                raise InputError(f"a threshold must be above 0 and below 1, not {threshold}")
            judge = replace(judge, threshold=threshold)
        if cluster is not None:
            if not isinstance(judge, Cluster):
                raise InputError(f"a cluster goes with the method patterns, not {self.method}")
            relations = tuple(relation_named(name, PATTERN_RELATIONS) for name in cluster)
            if set(relations) <= {"Synonym"}:
                raise InputError("a cluster needs a relation other than Synonym")
            judge = replace(judge, relations=relations)
        return AffordanceModel(self.method, judge)

    def measure(self, pairs: Resolved, pack: Pack) -> Measures:
        return measure_pairs(METHODS[self.method].measure, pairs, pack)

    def refitted(self, pairs: Resolved, pack: Pack) -> "AffordanceModel":
        labels = pairs.labels()
        return replace(self, judge=self.judge.refitted(self.measure(pairs, pack), labels))

    def answers(self, pairs: Resolved, pack: Pack) -> list[Affordance]:
        if not pairs.pairs:
            return []
        scores, threshold = self.judge.scores(self.measure(pairs, pack)), self.judge.threshold
        probabilities = scores if self.method == COMBINED else scores / (scores + threshold)
        rows = zip(pairs.pairs, pairs.things, probabilities.tolist(), scores.tolist(), strict=True)
        return [
            Affordance(pair.object, pair.action, thing.sense, probability, score > threshold, score)
            for pair, thing, probability, score in rows
        ]

    def explain(self, object: str, action: str, pack: PathLike | Pack | None = None) -> Reasons:
        pack = Pack.open(pack)
        pair = resolve_all([(object, action)], pack)
        findings = self.judge.findings(pair.things[0], pair.actions[0], pack)
        return Reasons(self.judge.signals(self.measure(pair, pack)), findings)


def write_models(models: Sequence[AffordanceModel], path: PathLike) -> None:
    """One line for each array, so that a refit shows as a readable difference."""

    def lines(document: Mapping[str, Any]) -> str:
        return ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in document.items())

    methods = ",\n".join(f' "{m.method}": {{\n{lines(m.judge.as_json())}\n }}' for m in models)
    text = f'{{"format": "{FORMAT}", "version": {VERSION}, "methods": {{\n{methods}\n}}}}\n'
    with atomic_write(path) as stream:
        stream.write(text.encode())


@cache
def _shipped() -> dict[str, AffordanceModel]:
    return _read(FILE)


def _read(path: PathLike) -> dict[str, AffordanceModel]:
    try:
        document = json.loads(read_text(path), parse_float=_finite, parse_constant=_finite)
        version, methods = document["version"], document["methods"]
        if document["format"] != FORMAT or version not in (1, VERSION) or not methods:
            raise ValueError("another format")
        models = {
            name: AffordanceModel(name, _judge(name, methods[name], version)) for name in methods
        }
        # The threshold in a file passes the same check as a caller's.
        return {name: m.adjusted(threshold=m.judge.threshold) for name, m in models.items()}
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        InputError,
    ) as error:
        raise FileError(f"{path} is not an affordance model of this version: fit one") from error


def _judge(method: str, document: Mapping[str, Any], version: int) -> Judge:
    if version == 1 and method == COMBINED:
        return cast(Combination, _shipped()[COMBINED].judge).with_format_1(document)
    return METHODS[method].judge.from_json(document)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return number
