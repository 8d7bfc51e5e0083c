"""Everything that one network answers from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from ...common.memo import Memo
from ...knowledge import Described, Profile, Thing
from ..model.experience import Experience
from ..model.kinds import CatalogueKinds, Kinds, PaperKinds
from ..model.knowledge import Knowledge
from ..model.model import Model
from ..model.rulebook import Rulebook
from ..model.structure import Structure
from .builder import learn_structure

_NAMES_BYTES = 4_000_000
_rulebook_of = lru_cache(maxsize=8)(Rulebook)


@dataclass(frozen=True, eq=False)
class Setting:
    """What a network was built from. `seeds` maps each word, as it was typed, to what it means.

    `stored` is the structure of a saved network whose pack is not at hand.
    """

    seeds: Mapping[str, Described]
    environment: str | None
    knowledge: Knowledge
    stored: Structure | None = None

    @cached_property
    def seed_things(self) -> list[Thing]:
        """The distinct kinds. Of synonyms, the first in the alphabet names the kind."""
        things = sorted((seed.thing for seed in self.seeds.values()), key=lambda thing: thing.name)
        return sorted(dict.fromkeys(things))

    @cached_property
    def structure(self) -> Structure:
        """Learnt when it is first listed or drawn, since no other answer depends on it."""
        return self.stored or learn_structure(self.seed_things, self.environment, self.knowledge)

    @cached_property
    def kinds(self) -> Kinds:
        if self.knowledge.profile.uses_catalogue:
            return CatalogueKinds(self.knowledge, self.seed_things, self.environment)
        return PaperKinds(self.knowledge, self.seed_things, self.structure)

    @cached_property
    def names(self) -> Memo:
        """What each name that has been asked means here."""
        return Memo(_NAMES_BYTES)


@dataclass(frozen=True, eq=False)
class Situation:
    setting: Setting
    experience: Experience = field(default_factory=Experience)

    @property
    def knowledge(self) -> Knowledge:
        return self.setting.knowledge

    @cached_property
    def model(self) -> Model:
        setting = self.setting
        holders = () if self.knowledge.profile.uses_catalogue else setting.structure.holders
        rulebook = _rulebook_of(self.experience.rules)
        return Model(self.knowledge, setting.kinds, holders, self.experience, rulebook)

    @cached_property
    def with_catalogue(self) -> "Situation":
        """The same under the default profile, which judges harm for both."""
        if self.knowledge.profile.uses_catalogue:
            return self
        knowledge = Knowledge.of(self.knowledge.pack, Profile.named("default"))
        objects = {
            key: own._replace(described=knowledge.today(own.described))
            for key, own in self.experience.objects.items()
        }
        return Situation(
            Setting({}, self.setting.environment, knowledge), Experience(objects=objects)
        )

    @cached_property
    def without_rules(self) -> "Situation":
        return replace(self, experience=replace(self.experience, rules=()))
