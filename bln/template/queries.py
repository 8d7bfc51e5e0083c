"""A query on a model, in one call."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .formulas import Atom, Literal
from .grounder import ground
from .grounding import GroundingResult, SoftEvidence, checked_arguments
from .model import Model


def ask(
    model: Model,
    targets: Iterable[Sequence[Literal]] = (),
    evidence: Iterable[Literal] = (),
    *,
    soft_evidence: SoftEvidence | None = None,
    distributions: Iterable[Atom] = (),
    objects: Mapping[str, Iterable[str]] | None = None,
    **options: Any,
) -> GroundingResult:
    """Ground just what the query needs, and answer it: see `ground` and `Grounding.ask`."""
    targets, evidence, soft_evidence, distributions = checked_arguments(
        targets, evidence, soft_evidence, distributions
    )
    atoms = [*(literal.atom for literal in evidence), *soft_evidence, *distributions]
    return ground(model, atoms, targets=targets, objects=objects).ask(
        targets, evidence, soft_evidence=soft_evidence, distributions=distributions, **options
    )
