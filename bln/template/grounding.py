"""A ground network with the node of each atom, and queries on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...common.arguments import mapping_of, tuple_of
from ...common.errors import InputError
from ...inference import GroundNetwork, ImpossibleEvidenceError, Posterior, infer
from .errors import EvidenceError, UnsatisfiableError, listing
from .formulas import TRUE, Atom, Literal
from .model import Model
from .statements import Constraint, Fragment

Conjunction = tuple[Literal, ...]
SoftEvidence = Mapping[Atom, Mapping[str, float] | ArrayLike]


class Reason(NamedTuple):
    """The fact, ground constraint or fragment's `allowed` for which a node is observed."""

    source: Literal | Constraint | Fragment
    binding: Mapping[str, str]

    def __str__(self) -> str:
        if isinstance(self.source, Literal):
            return f"the fact {self.source.as_written}"
        pairs = [f"{variable}={name}" for variable, name in self.binding.items()]
        text = f"{self.source} (for {listing(pairs)})" if pairs else str(self.source)
        return f"the all-zero rows of {text}" if isinstance(self.source, Fragment) else text


class Estimate(NamedTuple):
    """A probability and its standard error, which is 0 when inference is exact."""

    probability: float
    stderr: float


class GroundingResult(NamedTuple):
    """An estimate for each target, in order, and the posterior that they were read from."""

    estimates: tuple[Estimate, ...]
    posterior: Posterior

    @property
    def method(self) -> str:
        return self.posterior.method

    @property
    def samples(self) -> int:
        return self.posterior.samples

    def distribution(self, atom: Atom) -> NDArray[np.float64]:
        """The posterior of an atom named in `distributions`, in the order of its values."""
        return self.posterior.probabilities(str(atom))


def checked_arguments(
    targets: Iterable[Sequence[Literal]],
    evidence: Iterable[Literal],
    soft_evidence: SoftEvidence | None,
    distributions: Iterable[Atom],
) -> tuple[list[Conjunction], Conjunction, SoftEvidence, tuple[Atom, ...]]:
    """The arguments of `ask`, in forms that can be read more than once."""
    conjunctions = tuple_of(targets, object, "targets")
    return (
        [tuple_of(target, Literal, "Literal as each target") for target in conjunctions],
        tuple_of(evidence, Literal, "Literal as the evidence"),
        mapping_of(soft_evidence, Atom, object, "atoms to their likelihoods"),
        tuple_of(distributions, Atom, "Atom"),
    )


@dataclass(frozen=True, eq=False, repr=False)
class Grounding:
    """What `ground` makes. It can be asked any number of times, from any thread.

    `evidence`, by node name, enforces the model's constraints, facts and closed world. `names`
    gives the node of each ground atom; the network's other nodes are auxiliary.
    """

    model: Model
    network: GroundNetwork
    evidence: Mapping[str, str]
    names: Mapping[Atom, str]
    _conjunctions: Mapping[Conjunction, str]
    _reasons: Mapping[str, Reason]

    def ask(
        self,
        targets: Iterable[Sequence[Literal]] = (),
        evidence: Iterable[Literal] = (),
        *,
        soft_evidence: SoftEvidence | None = None,
        distributions: Iterable[Atom] = (),
        **options: Any,
    ) -> GroundingResult:
        """The probability of each conjunction in `targets`, given the evidence.

        `soft_evidence` gives atoms a likelihood for each value. `distributions` names atoms whose
        whole posterior is wanted. `options` are those of `infer`, such as `method` and `seed`.
        """
        targets, evidence, soft_evidence, distributions = checked_arguments(
            targets, evidence, soft_evidence, distributions
        )
        given = self._by_node(evidence)
        soft = {self._node(atom): row for atom, row in soft_evidence.items()}
        observed = dict(self.evidence)
        for name in soft.keys() - self._reasons.keys():
            observed.pop(name, None)  # Soft evidence overrides the closed-world assumption.
        for name, literal in given.items():
            observed[name] = literal.value
        places = [self._place(target) for target in targets]
        query = [name for name, _ in places] + [self._node(atom) for atom in distributions]
        try:
            posterior = infer(
                self.network, observed, query=query, soft_evidence=soft or None, **options
            )
        except ImpossibleEvidenceError as error:
            raise self._explain(error.conflict, given) from None
        estimates = [
            Estimate(posterior.probabilities(name).item(state), posterior.stderr(name).item(state))
            for name, state in places
        ]
        return GroundingResult(tuple(estimates), posterior)

    def _node(self, atom: Atom) -> str:
        if atom not in self.names:
            raise InputError(f"{atom} is not in this grounding: pass it to ground in atoms")
        return self.names[atom]

    def _place(self, target: Sequence[Literal]) -> tuple[str, int]:
        """The node and the state index whose probability is that of a conjunction."""
        if len(target) == 1:
            self.model.check_literal(target[0])
            name, state = self._node(target[0].atom), target[0].value
        elif tuple(target) in self._conjunctions:
            name, state = self._conjunctions[tuple(target)], TRUE
        else:
            raise InputError(
                f"the conjunction {listing(target)} is not in this grounding: "
                "pass it to ground in targets"
            )
        return name, self.network[name].state_index(state)

    def _by_node(self, evidence: Iterable[Literal]) -> dict[str, Literal]:
        given: dict[str, Literal] = {}
        for literal in evidence:
            self.model.check_literal(literal)
            name = self._node(literal.atom)
            earlier = given.setdefault(name, literal)
            if earlier.value != literal.value:
                raise EvidenceError(
                    f"contradictory evidence: {earlier.as_written} and {literal.as_written}; "
                    "withdraw one of them"
                )
            if name in self._reasons and self.evidence[name] != literal.value:
                raise _impossible([literal.as_written, str(self._reasons[name])])
        return given

    def _explain(self, conflict: Mapping[str, object], given: Mapping[str, Literal]) -> InputError:
        """The error for observed nodes that cannot hold together, in the user's terms."""
        culprits, all_from_model = [], True
        for name, seen in conflict.items():
            if not isinstance(seen, str):
                culprits.append(f"the soft evidence on {name}")
                all_from_model = False
            elif name in given:
                culprits.append(given[name].as_written)
                all_from_model = False
            elif name in self._reasons:
                culprits.append(str(self._reasons[name]))
            else:
                culprits.append(f"!{name} (by the closed world)")
        culprits = list(dict.fromkeys(culprits))
        if all_from_model and culprits:
            return UnsatisfiableError(f"no possible world satisfies {listing(culprits, ' and ')}")
        return _impossible(culprits)


def _impossible(culprits: list[str]) -> EvidenceError:
    verdict = "cannot hold together" if len(culprits) > 1 else "has probability zero"
    return EvidenceError(f"impossible evidence: {listing(culprits, ' and ')} {verdict}")
