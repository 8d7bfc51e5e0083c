"""Variable elimination and its reverse pass, written down as products of two factors.

The reverse pass is differentiation (Darwiche 2003, "A differential approach to inference in
Bayesian networks"): the product of a factor with everything outside it gives the marginal of any
variable in its scope.
"""

import math
from collections.abc import Collection, Iterable, Sequence

from .graph import Graph
from .ordering import Scope

# The factor that is the number 1.
ONE = 0


class Program:
    """Numbered factors, each either an input or a step.

    A step multiplies two earlier factors and sums out whatever its own scope lacks. The program
    depends on which variables are observed, and not on what was observed.
    """

    def __init__(self, graph: Graph, hard: Collection[int], soft: Collection[int]) -> None:
        self.graph = graph
        self.hard = hard
        self.soft = soft
        self.scopes: list[Scope] = [()]
        self.entries = [1]
        self.tables: dict[int, int] = {}  # By variable: its table, cut to the observed states.
        self.likelihoods: dict[int, int] = {}  # By variable: its soft evidence.
        self.steps: dict[tuple[int, int, Scope], int] = {}
        self.marginals: dict[int, int] = {}  # By variable, not normalised.
        self.totals: set[int] = set()  # The probability of each independent part of the evidence.

    def inputs(self, variables: Iterable[int]) -> list[int]:
        """The factors that belong to `variables`."""
        factors = []
        for variable in variables:
            factors.append(self._table(variable))
            if variable in self.soft:
                if variable not in self.likelihoods:
                    self.likelihoods[variable] = self._factor(self._unobserved((variable,)))
                factors.append(self.likelihoods[variable])
        return factors

    def push_forward(self, variable: int) -> None:
        """Find the marginal of a variable with no evidence below it from that of its one parent."""
        table = self._table(variable)
        scope = self.scopes[table]
        self.marginals[variable] = (
            self._step(self.marginals[scope[0]], table, (variable,)) if len(scope) > 1 else table
        )

    def eliminate(self, factors: list[int], order: Sequence[int], targets: Iterable[int]) -> None:
        """Sum the product of `factors` in `order`, and find the marginals of `targets`."""
        scopes, entries = self.scopes, self.entries
        position = {variable: index for index, variable in enumerate(order)}
        buckets: list[list[int]] = [[] for _ in order]
        uses = dict.fromkeys(order, 0)
        smallest: dict[int, int] = {}
        # For each factor, the product that it went into and the factor that it met there.
        consumers: dict[int, tuple[int, int]] = {}
        outside: dict[int, int] = {}

        def register(factor: int) -> None:
            for variable in scopes[factor]:
                uses[variable] += 1
                if variable not in smallest or entries[factor] <= entries[smallest[variable]]:
                    smallest[variable] = factor

        def place(factor: int) -> None:
            if scopes[factor]:
                buckets[min([position[variable] for variable in scopes[factor]])].append(factor)
            else:
                self.totals.add(factor)
                outside[factor] = ONE

        def multiply(left: int, right: int) -> int:
            both = scopes[left] + scopes[right]
            for variable in both:
                uses[variable] -= 1
            kept = tuple(sorted({variable for variable in both if uses[variable]}))
            product = self._step(left, right, kept)
            consumers[left], consumers[right] = (product, right), (product, left)
            register(product)
            return product

        for factor in factors:
            register(factor)
            place(factor)
        for bucket in buckets:
            if bucket:
                bucket.sort(key=entries.__getitem__)
                product = bucket[0]
                for factor in bucket[1:] or [ONE]:
                    product = multiply(product, factor)
                place(product)
        for target in targets:
            factor = smallest[target]
            rest = self._outside(factor, consumers, outside)
            self.marginals[target] = self._step(factor, rest, (target,))

    def _outside(
        self, factor: int, consumers: dict[int, tuple[int, int]], known: dict[int, int]
    ) -> int:
        """The product of all that `factor` does not include, summed down to its scope."""
        path = []
        while factor not in known:
            path.append(factor)
            factor = consumers[factor][0]
        rest = known[factor]
        for factor in reversed(path):
            partner = consumers[factor][1]
            present = self.scopes[rest] + self.scopes[partner]
            scope = tuple([variable for variable in self.scopes[factor] if variable in present])
            rest = known[factor] = self._step(rest, partner, scope)
        return rest

    def _table(self, variable: int) -> int:
        if variable not in self.tables:
            family = (*self.graph.parents[variable], variable)
            self.tables[variable] = self._factor(self._unobserved(family))
        return self.tables[variable]

    def _unobserved(self, scope: Scope) -> Scope:
        return tuple([variable for variable in scope if variable not in self.hard])

    def _step(self, left: int, right: int, scope: Scope) -> int:
        if left == ONE:
            left, right = right, left
        if right == ONE and scope == self.scopes[left]:
            return left
        # Eliminations for different targets repeat many steps, and share them here.
        key = (left, right, scope)
        if key not in self.steps:
            self.steps[key] = self._factor(scope)
        return self.steps[key]

    def _factor(self, scope: Scope) -> int:
        sizes = self.graph.sizes
        self.scopes.append(scope)
        self.entries.append(math.prod([sizes[variable] for variable in scope]))
        return len(self.scopes) - 1
