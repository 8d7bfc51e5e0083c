"""The kinds and materials that one object may have, with their prior and its variables' CPFs."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np

from ...common.memo import Memo
from ...knowledge import HAS_PROPERTY, Thing
from . import variables as sorts
from .context import Context
from .counts import trust_in
from .facts import Attribute
from .kinds import Block
from .logic import Variable
from .variants import Variants
from .whereabouts import chance_unmoved

_OF_THE_NETWORK = frozenset(
    {sorts.KIND, sorts.LABEL, sorts.TRUSTED, sorts.OBSERVED, sorts.STILL_THERE, sorts.CHANCE}
    | {sorts.RULE_APPLIES}
)
_DOUBT = 1e-9

Chance = np.ndarray | float


class Population:
    """The rows of several blocks, end to end. `labels` has a detector's hypothesis for each.

    `memo` keeps columns over these rows for later questions, under keys that hold `key`.
    """

    def __init__(
        self, context: Context, memo: Memo, blocks: Sequence[Block], labels: Sequence[int] = ()
    ) -> None:
        self._kinds = context.kinds
        self._experience = context.experience
        self._materials_seen = context.materials_seen
        self.memo = memo
        self.blocks = blocks
        self.labels = labels or [0] * len(blocks)
        self.key = (*(block.variants for block in blocks), *labels)

    @cached_property
    def kinds(self) -> list[Thing]:
        """Block after block, so a kind may come twice."""
        return [kind for block in self.blocks for kind in block.variants.kinds]

    @cached_property
    def kind_of_row(self) -> np.ndarray:
        if len(self.blocks) == 1:
            return self.blocks[0].variants.kind_of_row
        starts = np.cumsum([0, *(len(block.weights) for block in self.blocks)])
        return _joined([b.variants.kind_of_row + starts[at] for at, b in enumerate(self.blocks)])

    @property
    def size(self) -> int:
        return sum(len(block.variants.shares) for block in self.blocks)

    @property
    def materials(self) -> list[str]:
        """The material of each row."""
        return [v.materials[at] for v, _ in self.blocks for at in v.material_of_row.tolist()]

    @property
    def moving_states(self) -> frozenset[str]:
        return frozenset().union(*(block.variants.moving_states for block in self.blocks))

    @cached_property
    def weights(self) -> np.ndarray:
        """The prior of each row, up to a factor."""
        weights = _joined([w[v.kind_of_row] * v.shares for v, w in self.blocks])
        for material in self._materials_seen:
            weights = self._with_sightings_of(material, weights)
        return weights

    def prepare(self, variables: Collection[Variable]) -> None:
        """Score the cells of many variables at once, which is far quicker than one by one."""
        for block in self.blocks:
            block.variants.prepare(variables)

    def chance(self, variable: Variable) -> Chance:
        """The probability of a variable in each row."""
        if variable.sort in _OF_THE_NETWORK:
            return self._chance(variable)
        if len(self.blocks) == 1:
            return self.blocks[0].variants.column(variable)
        return np.concatenate([block.variants.column(variable) for block in self.blocks])

    def may_be(self, kind: Thing) -> bool:
        return any(self._kinds.has_any(block.variants, kind) for block in self.blocks)

    def weighted(self, prior: Mapping[Thing, float]) -> list[Block]:
        """The same rows, under another prior over their kinds."""
        return [Block(v, np.array([prior[kind] for kind in v.kinds])) for v, _ in self.blocks]

    def variants_of(self, kind: Thing) -> Variants:
        """Some variants that hold a kind."""
        holding = (block.variants for block in self.blocks if kind in block.variants.position_of)
        return next(holding, None) or self._kinds.variants((kind,))

    def _chance(self, variable: Variable) -> Chance:
        sort, subject = variable
        if sort == sorts.KIND:
            if not self.may_be(subject):
                return 0.0
            return _joined([self._under(block.variants, subject) for block in self.blocks])
        if sort == sorts.LABEL:
            sizes = [len(block.variants.shares) for block in self.blocks]
            return np.repeat([float(label == subject) for label in self.labels], sizes)
        if sort == sorts.STILL_THERE:
            return chance_unmoved(subject)
        if sort == sorts.CHANCE:
            return subject[1]
        if sort == sorts.RULE_APPLIES:
            return 0.5  # Only the grounder can tell. 0.5 keeps both values possible.
        if (known := self.memo.get((self.key, subject))) is None:
            known = self.memo.keep((self.key, subject), self._observed(*subject), 16 * self.size)
        trust, rate = known
        return trust if sort == sorts.TRUSTED else rate

    def _under(self, variants: Variants, kind: Thing) -> np.ndarray:
        memo, key = variants.knowledge.memo, (variants, kind, self._kinds.taxonomy)
        if (known := memo.get(key)) is not None:
            return known
        column = self._kinds.under(variants, kind)[variants.kind_of_row].astype(float)
        return memo.keep(key, column, column.nbytes)

    def _observed(self, attribute: Attribute, traits: tuple) -> tuple[np.ndarray, np.ndarray]:
        """How far observations are trusted in each row, and what they say.

        Those of a more specific kind come later, so that they count most.
        """
        seen = [
            (self._chance(Variable(sorts.KIND, described.thing)), described.thing, tally)
            for described, tally in self._experience.tallies[attribute].items()
            if described.traits == traits
        ]
        trust = true = np.zeros(self.size)
        relevant = [entry for entry in seen if np.any(entry[0])]
        things = [thing for _, thing, _ in relevant]
        relevant.sort(key=lambda entry: sum(self._kinds.is_under(entry[1], t) for t in things))
        for is_under, _, tally in relevant:
            weight = is_under * trust_in(tally.total)
            trust = trust + weight * (1 - trust)
            true = true + weight * (tally.true / tally.total - true)
        return trust, np.clip(true / np.maximum(trust, _DOUBT), 0, 1)

    def _with_sightings_of(self, material: str, weights: np.ndarray) -> np.ndarray:
        """Move each kind's weight between the rows of a material and the others."""
        is_of = self.chance(Variable(sorts.MATERIAL, material))
        trust, rate = self._observed(Attribute(HAS_PROPERTY, material), ())
        number = {kind: at for at, kind in enumerate(self.kinds)}
        kind = np.array([number[k] for k in self.kinds])[self.kind_of_row]
        inside, total = (np.bincount(kind, w)[kind] for w in (weights * is_of, weights))
        before = np.where(is_of, inside, total - inside)
        after = (1 - trust) * before + trust * np.where(is_of, rate, 1 - rate) * total
        return weights * np.divide(after, before, np.ones_like(before), where=before > 0)


def _joined(columns: Sequence[np.ndarray]) -> np.ndarray:
    return columns[0] if len(columns) == 1 else np.concatenate(columns)
