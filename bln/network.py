"""A situated network, and the questions that a robot asks of it."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ..common.arguments import checked
from ..common.errors import InputError
from ..common.files import PathLike, exclusive_access
from ..knowledge import (
    AT_LOCATION,
    IS_A,
    Pack,
    Profile,
    Thing,
    choose_senses,
    concept_named,
    list_of_names,
)
from .asking import explaining
from .asking.answering import Answer, GroundQuestion, Result
from .asking.listing import Link, links_of
from .asking.naming import attribute_named, thing_named
from .asking.questions import WILDCARD, literal_of, understand
from .building import updating
from .building.builder import build_tables
from .building.updating import Observation
from .files import saving
from .ruled import rule_editing, ruled_substitution
from .state.knowing import Knowledge
from .state.situation import Memo, Situation
from .tasks import locating, substitution
from .tasks.locating import Place
from .tasks.scenes import Scene
from .tasks.substitution import Substitute
from .template import parse_query

if TYPE_CHECKING:
    from .probcog import Exported

_QUESTIONS_KEPT = 2_000


class Network:
    """Made by `build` or `load`. It never changes, so threads can share it.

    Any method takes any word that the pack knows, whether the network holds it or not.
    """

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self._remembered = Memo(_QUESTIONS_KEPT)

    @property
    def senses(self) -> dict[str, str]:
        """The WordNet sense of each seed word."""
        return {word: thing.sense for word, thing in self.situation.tables.seeds.items()}

    @property
    def environment(self) -> str | None:
        return self.situation.environment

    @property
    def rules(self) -> list[str]:
        """The user's constraints, facts and fragments, as they were typed."""
        return [rule.text for rule in self.situation.experience.rules]

    def summary(self) -> dict[str, Any]:
        tables, experience = self.situation.tables, self.situation.experience
        return {
            "senses": self.senses,
            "environment": self.environment,
            "profile": self.situation.profile,
            "pack": self.situation.pack_record["name"],
            "kinds": len(tables.kinds),
            "attributes": len(tables.attributes),
            "fragments": len(self.links()),
            "observations": experience.facts_observed(),
            "places": [place.id for place in experience.places.values()],
            "objects": [name for name, _ in experience.objects.values()],
            "rules": self.rules,
        }

    def links(self) -> list[Link]:
        """The likely fragments, such as `IsA(x,Sock) -> AtLocation(x,Dresser)`, with provenance."""
        return links_of(self.situation)

    def query(
        self,
        text: str,
        method: str = "auto",
        *,
        samples: int | None = None,
        seed: int | None = 0,
        **options: Any,
    ) -> Result:
        """Answer `P(A, B | C, !D)`. Further `options` go to `situated.inference.infer`."""
        ground, method = self._ground(text), checked(method, str, "the name of a method")
        if method == "auto" and samples is None and seed == 0 and not options:
            return ground.usual_answer
        return ground.answer(method=method, samples=samples, seed=seed, **options)

    def rank(self, relation: str, name: str, among: Iterable[str] | None = None) -> list[Answer]:
        """`P(relation(x,concept) | IsA(x,name))` for each concept in `among`, the likeliest first.

        Without `among`, the concepts are the network's own.
        """
        concepts = [WILDCARD] if among is None else list_of_names(among)
        key = tuple(list_of_names([relation, name])), tuple(concepts)
        ranked = self._remembered.get(key) or self._ranked(relation, name, concepts)
        return list(self._remembered.keep(key, ranked))

    def explain(self, text: str) -> str:
        """The fragments that carry a query's answer, and the facts and signals behind each."""
        return explaining.explain(self._ground(text))

    def substitutes(
        self,
        missing: str,
        purpose: str | None = None,
        among: Iterable[str] | None = None,
        *,
        require: str | Iterable[str] = (),
        min_probability: float = substitution.LEAST_PROBABILITY,
    ) -> list[Substitute]:
        """What would do in place of `missing`, the best first. Empty if nothing is suitable.

        `require` holds literals about x, such as "HasProperty(x,Metal), !HasProperty(x,Toxic)".
        """
        finder = ruled_substitution if self.situation.experience.rules else substitution
        return finder.substitutes(self.situation, missing, purpose, among, require, min_probability)

    def locate(self, name: str, searched: Iterable[str] = ()) -> list[Place]:
        """Where to look next. The probabilities sum to 1 with the last place, "elsewhere"."""
        situation = self.situation
        done = [attribute_named(situation, AT_LOCATION, p) for p in list_of_names(searched)]
        return locating.locate(situation, thing_named(situation, name), done, name)

    def scene(self, detections: Iterable[Mapping[str, Any]]) -> Scene:
        """What a detector sees, as `{"id": ..., "hypotheses": [(label, score), ...]}` each."""
        return Scene(self.situation, detections)

    def observe(self, facts: str, track: str | int | None = None) -> "Network":
        """Count one real observation. Those that repeat a fact under one `track` count once."""
        return self.observe_all([Observation(facts, track)])

    def observe_all(self, observations: Iterable[Observation]) -> "Network":
        return Network(updating.observed(self.situation, observations))

    def with_seeds(self, words: Iterable[str]) -> "Network":
        return Network(updating.with_seeds(self.situation, words))

    def without_seeds(self, words: Iterable[str]) -> "Network":
        return Network(updating.without_seeds(self.situation, words))

    def with_place(self, name: str, kind: str, within: str | None = None) -> "Network":
        """Name a real place: `with_place("cabinet_1", "cabinet", within="kitchen")`."""
        return Network(updating.with_place(self.situation, name, kind, within))

    def with_object(self, name: str, kind: str) -> "Network":
        """Name a real object: `with_object("mug_3", "mug")`."""
        return Network(updating.with_object(self.situation, name, kind))

    def with_rules(self, rules: str | Iterable[str]) -> "Network":
        """Add constraints, facts or fragments, which every later answer honours.

        - a constraint: "HasProperty(x,Sharp) => !AtLocation(x,Toy_box)"
        - a fact about a named object: "!UsedFor(knife_2,Cut)"
        - a fragment: "P(AtLocation(x,Garage) | IsA(x,Mug)) = 0.9"
        """
        return Network(rule_editing.with_rules(self.situation, rules))

    def without_rules(self, rules: str | Iterable[str]) -> "Network":
        return Network(rule_editing.without_rules(self.situation, rules))

    def with_pack(self, pack: PathLike | Pack | None) -> "Network":
        """Rebuild from another pack (None is the starter), keeping senses and all it was told."""
        return Network(updating.with_pack(self.situation, Pack.open(pack)))

    def save(self, path: PathLike) -> None:
        """Write the file all at once, or not at all. To change a shared file, use `update`."""
        saving.write(self.situation, path)

    def export(self, path: PathLike, query: str | None = None) -> "Exported":
        """Write XMLBIF: the whole network for one object x, or the part that a query needs."""
        from .files.exporting import export

        return export(self.situation, path, query)

    def draw(self, query: str | None = None, format: str = "svg") -> str:
        """The network, or one query's neighbourhood, as the text of an SVG or a DOT file."""
        from .drawing import draw

        return draw(self, query, format)

    def _repr_svg_(self) -> str:
        from .drawing import draw_svg

        return draw_svg(self)

    def __repr__(self) -> str:
        tables = self.situation.tables
        return f"<Network of {len(tables.seeds)} seeds and {len(tables.attributes)} attributes>"

    def _ranked(self, relation: str, name: str, concepts: list[str]) -> list[Answer]:
        targets = [[literal_of(relation, "x", concept)] for concept in concepts]
        question = understand(self.situation, targets, [literal_of(IS_A, "x", name)])
        questions = [question]
        if self.situation.experience.rules:
            # Rules link the answers, so one inference for all would round unlike `query`.
            questions = [question._replace(targets=[target]) for target in question.targets]
        answers = [a for q in questions for a in GroundQuestion(self.situation, q).answer()]
        return sorted(answers, key=lambda answer: -answer.probability)

    def _ground(self, text: str) -> GroundQuestion:
        if not isinstance(text, str):
            raise InputError(f"a query must be text, not {text!r}")
        if (known := self._remembered.get(text)) is not None:
            return known
        query = parse_query(text)
        question = understand(self.situation, [query.targets], query.evidence)
        return self._remembered.keep(text, GroundQuestion(self.situation, question))


def build(
    words: Iterable[str],
    environment: str | None = None,
    *,
    pack: PathLike | Pack | None = None,
    profile: str | Profile = "default",
) -> Network:
    """A network for some seed words. The same words, in any order, give the same network."""
    pack, profile = Pack.open(pack), Profile.named(profile)
    choices = choose_senses(words, environment, pack=pack, profile=profile)
    return build_from_things({c.word: c.thing for c in choices}, environment, pack, profile)


def build_from_things(
    seeds: Mapping[str, Thing], environment: str | None, pack: Pack, profile: Profile
) -> Network:
    if not seeds:
        raise InputError("a network needs at least one seed word")
    if environment is not None:
        environment = concept_named(AT_LOCATION, environment, pack)
    knowledge = Knowledge(pack, profile)
    tables = build_tables(seeds, environment, knowledge)
    record = saving.pack_record(pack)
    return Network(Situation(tables, environment, profile.name, record, knowledge))


def load(path: PathLike, pack: PathLike | Pack | None = None) -> Network:
    """Open a saved network. Without its pack, it answers for its own nodes only."""
    return Network(saving.read(path, pack))


def update(
    path: PathLike, change: Callable[[Network], Network], pack: PathLike | Pack | None = None
) -> Network:
    """Load, change and save a file, while other processes that update it wait their turn."""
    checked(change, Callable, "a function from a network to a network")
    with exclusive_access(path):
        network = checked(change(load(path, pack)), Network, "the function to return a network")
        network.save(path)
    return network
