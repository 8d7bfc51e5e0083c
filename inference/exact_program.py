"""Variable elimination and its reverse pass, written down as products of two factors.

The reverse pass is differentiation (Darwiche 2003, "A differential approach to inference in
Bayesian networks"): the product of a factor with everything outside it gives the marginal of any
variable in its scope.
"""

from collections.abc import Collection, Iterable, Sequence

from .graph import Graph, Scope

# The factor that is the number 1.
ONE = 0


class Program:
    """Numbered factors, each either an input or a step.

    A step multiplies two earlier factors and sums out whatever its own scope lacks. The program
    depends on which variables are observed, and not on what was observed.
    """

    def __init__(self, graph: Graph, hard: Collection[int], soft: Collection[int]) -> None:
        self.graph = graph
        self.hard = frozenset(hard)
        self.soft = frozenset(soft)
        self.scopes: list[Scope] = [()]
        self.entries = [1]
        self.tables: dict[int, int] = {}  # By variable: its table, cut to the observed states.
        self.likelihoods: dict[int, int] = {}  # By variable: its soft evidence.
        self.steps: dict[tuple[int, int, Scope], int] = {}  # By left, right and scope.
        self.marginals: dict[int, int] = {}  # By variable, not normalised.
        self.totals: set[int] = set()  # The probability of each independent part of the evidence.

    def inputs(self, variables: Iterable[int]) -> list[int]:
        """The factors that belong to `variables`."""
        factors = []
        for variable in variables:
            factors.append(self.table(variable))
            if variable in self.soft:
                if variable not in self.likelihoods:
                    self.likelihoods[variable] = self._factor((variable,))
                factors.append(self.likelihoods[variable])
        return factors

    def table(self, variable: int) -> int:
        if variable not in self.tables:
            self.tables[variable] = self._factor(self.unobserved(self.graph.family(variable)))
        return self.tables[variable]

    def unobserved(self, scope: Scope) -> Scope:
        if self.hard.isdisjoint(scope):
            return scope
        return tuple([variable for variable in scope if variable not in self.hard])

    def push_forward(self, variable: int) -> None:
        """Find the marginal of a variable with no evidence below it from that of its one parent."""
        table = self.table(variable)
        scope = self.scopes[table]
        self.marginals[variable] = (
            self.step(self.marginals[scope[0]], table, (variable,)) if len(scope) > 1 else table
        )

    def step(self, left: int, right: int, scope: Scope) -> int:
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
        self.scopes.append(scope)
        self.entries.append(self.graph.entries(scope))
        return len(self.scopes) - 1


class Elimination:
    """The tree of steps that sums a product of factors over all their variables, in `order`."""

    def __init__(self, program: Program, factors: Iterable[int], order: Sequence[int]) -> None:
        self._program = program
        self._position = {variable: index for index, variable in enumerate(order)}
        self._buckets: list[list[int]] = [[] for _ in order]
        # For each variable: how many factors still hold it, and the smallest that ever did.
        self._uses = dict.fromkeys(order, 0)
        self._smallest: dict[int, int] = {}
        # For each factor: the product that it went into, and the factor that it met there.
        self._consumers: dict[int, tuple[int, int]] = {}
        self._outsides: dict[int, int] = {}
        for factor in factors:
            self._register(factor)
            self._place(factor)
        for bucket in self._buckets:
            if bucket:
                bucket.sort(key=program.entries.__getitem__)
                product = bucket[0]
                for factor in bucket[1:] or [ONE]:
                    product = self._multiply(product, factor)
                self._place(product)

    def find_marginals(self, targets: Iterable[int]) -> None:
        program = self._program
        for target in targets:
            factor = self._smallest[target]
            program.marginals[target] = program.step(factor, self._outside(factor), (target,))

    def summary(self, variables: Iterable[int]) -> list[int]:
        """A few factors that give `variables` the same joint distribution as all of them do.

        They are the branches around the smallest subtrees that connect the variables.
        """
        chosen = {self._smallest[variable] for variable in variables}
        opened: dict[int, list[int]] = {}  # A product, and its operands on the way to `chosen`.
        roots = []
        for factor in sorted(chosen):
            known = factor in opened
            while not known and factor in self._consumers:
                product = self._consumers[factor][0]
                known = product in opened
                opened.setdefault(product, []).append(factor)
                factor = product
            if not known:
                roots.append(factor)
        factors, pending = [], []
        for top in roots:
            while top not in chosen and len(opened[top]) == 1:
                top = opened[top][0]
            factors.append(self._outside(top))
            pending.append(top)
        while pending:
            factor = pending.pop()
            if factor in opened:
                operand = opened[factor][0]
                pending += [operand, self._consumers[operand][1]]
            else:
                factors.append(factor)
        return [factor for factor in factors if factor != ONE]

    def _register(self, factor: int) -> None:
        entries, smallest = self._program.entries, self._smallest
        for variable in self._program.scopes[factor]:
            self._uses[variable] += 1
            if variable not in smallest or entries[factor] <= entries[smallest[variable]]:
                smallest[variable] = factor

    def _place(self, factor: int) -> None:
        scope = self._program.scopes[factor]
        if scope:
            self._buckets[min(map(self._position.__getitem__, scope))].append(factor)
        else:
            self._program.totals.add(factor)
            self._outsides[factor] = ONE

    def _multiply(self, left: int, right: int) -> int:
        uses = self._uses
        both = self._program.scopes[left] + self._program.scopes[right]
        for variable in both:
            uses[variable] -= 1
        kept = tuple(sorted({variable for variable in both if uses[variable]}))
        product = self._program.step(left, right, kept)
        self._consumers[left], self._consumers[right] = (product, right), (product, left)
        self._register(product)
        return product

    def _outside(self, factor: int) -> int:
        """The product of all that `factor` does not include, summed down to its scope."""
        scopes = self._program.scopes
        path = []
        while factor not in self._outsides:
            path.append(factor)
            factor = self._consumers[factor][0]
        rest = self._outsides[factor]
        for factor in reversed(path):
            partner = self._consumers[factor][1]
            present = scopes[rest] + scopes[partner]
            scope = tuple([variable for variable in scopes[factor] if variable in present])
            rest = self._outsides[factor] = self._program.step(rest, partner, scope)
        return rest
