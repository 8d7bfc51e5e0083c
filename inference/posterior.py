"""The answer to a query."""

from collections.abc import Iterator, Mapping

import numpy as np

from .cpfs import Floats
from .errors import UnknownVariableError
from .network import GroundNetwork
from .query import Marginals

# Up to this many numbers, Python adds a list faster than numpy adds an array.
_SHORT_ROW = 50


class Posterior(Mapping[str, Mapping[str, float]]):
    """The marginal of each queried variable: `posterior[name][state]`."""

    def __init__(
        self,
        network: GroundNetwork,
        variables: Mapping[str, int],
        observed: Mapping[int, int],
        marginals: Marginals,
    ) -> None:
        self._network = network
        self._variables = variables
        self._observed = observed
        self._marginals = marginals

    @property
    def method(self) -> str:
        """The method that answered: "exact", "lw" or "gibbs"."""
        return self._marginals.method

    @property
    def samples(self) -> int:
        """The number of samples behind the answer; 0 when it is exact."""
        return self._marginals.samples

    @property
    def effective_samples(self) -> float:
        """How many independent, unweighted samples the answer is worth; infinite when exact."""
        return self._marginals.effective_samples

    def probabilities(self, name: str) -> Floats:
        """The marginal, in the order of the node's states."""
        variable = self._variable(name)
        if variable not in self._observed:
            row = self._marginals.weights[variable]
            return row / (sum(row.tolist()) if len(row) < _SHORT_ROW else row.sum())
        certain = np.zeros(self._network.graph.sizes[variable])
        certain[self._observed[variable]] = 1.0
        return certain

    def stderr(self, name: str) -> Floats:
        """The standard error of each probability; zeros when it is exact."""
        variable = self._variable(name)
        errors = self._marginals.errors.get(variable)
        return np.zeros(self._network.graph.sizes[variable]) if errors is None else errors.copy()

    def __getitem__(self, name: str) -> dict[str, float]:
        probabilities = self.probabilities(name).tolist()
        return dict(zip(self._network[name].states, probabilities, strict=True))

    def __contains__(self, name: object) -> bool:
        return name in self._variables

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)

    def __repr__(self) -> str:
        return f"<Posterior of {len(self)} variables by {self.method}>"

    def _variable(self, name: str) -> int:
        if name not in self._variables:
            self._network.variable(name)
            raise UnknownVariableError(f"{name} was not queried: add it to query=")
        return self._variables[name]
