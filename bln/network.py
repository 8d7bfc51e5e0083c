"""A situated network, and the questions that a robot asks of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..common.arguments import checked
from ..common.errors import InputError
from ..common.files import PathLike
from ..knowledge import (
    AT_LOCATION,
    IS_A,
    Described,
    Pack,
    Profile,
    choose_senses,
    concept_named,
    list_of_names,
)
from .io import network_file
from .io.detections import detections_from
from .io.maps import position_in, read_map
from .model.knowledge import Knowledge
from .query.explanations import explain
from .query.inquiry import Inquiry
from .query.links import Link, links_of
from .query.questions import WILDCARD, literal_of, understand
from .query.results import Answer, Result
from .structure.situation import Setting, Situation
from .tasks import description, maps, search, substitution, tidying, verdicts
from .tasks.description import Description
from .tasks.offers import Offers
from .tasks.scenes import Scene
from .tasks.search import Place
from .tasks.tidying import Placement
from .tasks.verdicts import Verdict
from .updates import ids, preferences, retractions, seeds
from .updates import rules as rule_updates
from .updates.observations import Observation, observed
from .updates.stamps import Time

if TYPE_CHECKING:
    from .probcog import Exported


class Network:
    """Made by `build` or `load`. It never changes, so threads can share it.

    Any method takes any word that the pack knows, whether the network holds it or not.
    """

    def __init__(self, situation: Situation) -> None:
        self.situation = situation

    @property
    def senses(self) -> dict[str, str]:
        """The WordNet sense of each seed word."""
        return {word: seed.thing.sense for word, seed in self.situation.setting.seeds.items()}

    @property
    def environment(self) -> str | None:
        return self.situation.setting.environment

    @property
    def profile(self) -> str:
        return self.situation.knowledge.profile.name

    @property
    def objects(self) -> dict[str, str]:
        """The kind of each named object."""
        return {
            own.id: own.described.thing.name for own in self.situation.experience.objects.values()
        }

    @property
    def places(self) -> dict[str, str]:
        """The kind of each named place."""
        return {place.id: place.kind for place in self.situation.experience.places.values()}

    @property
    def rules(self) -> list[str]:
        """The user's constraints, facts and fragments, as they were typed."""
        return [rule.text for rule in self.situation.experience.rules]

    def summary(self) -> dict[str, Any]:
        structure = self.situation.setting.structure
        return {
            "senses": self.senses,
            "environment": self.environment,
            "profile": self.profile,
            "pack": self.situation.knowledge.record["name"],
            "kinds": len(structure.parents),
            "attributes": len(structure.attributes),
            "fragments": structure.fragment_count,
            "observations": self.situation.experience.observations,
            "places": list(self.places),
            "objects": list(self.objects),
            "rules": self.rules,
            "preferences": {p.name: p.place_name for p in self.situation.experience.preferences},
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
        inquiry, method = (
            Inquiry.of(self.situation, text),
            checked(method, str, "the name of a method"),
        )
        return inquiry.result(method=method, samples=samples, seed=seed, **options)

    def rank(self, relation: str, name: str, among: Iterable[str] | None = None) -> list[Answer]:
        """`P(relation(x,concept) | IsA(x,name))` for each concept in `among`, the likeliest first.

        Without `among`, the concepts are the network's own.
        """
        concepts = [WILDCARD] if among is None else list_of_names(among)
        relation, name = list_of_names([relation, name])
        targets = [[literal_of(relation, "x", concept)] for concept in concepts]
        question = understand(self.situation, targets, [literal_of(IS_A, "x", name)])
        return sorted(Inquiry(self.situation, question).result(), key=lambda a: -a.probability)

    def explain(self, text: str) -> str:
        """The fragments that carry a query's answer, and the facts and features behind each."""
        return explain(Inquiry.of(self.situation, text))

    def describe(self, name: str) -> Description:
        """A thing's kinds, typical size and mass, materials, uses, hazards and places."""
        return description.describe(self.situation, name)

    def check(self, name: str, purpose: str) -> Verdict:
        """Whether using a thing for a purpose is "ok", "harmful", or something to "confirm".

        It judges harm only, and does not say that the thing will do the job.
        """
        return verdicts.check(self.situation, name, purpose)

    def suits(self, name: str, purpose: str) -> float:
        """The probability that a thing does a job and does no harm."""
        return verdicts.suits(self.situation, name, purpose)

    def substitutes(
        self,
        missing: str,
        purpose: str | None = None,
        among: Iterable[str] | None = None,
        *,
        require: str | Iterable[str] = (),
        min_probability: float = substitution.LEAST_PROBABILITY,
    ) -> Offers:
        """What would do in place of `missing`, the best first. Empty if nothing is suitable.

        `require` holds literals about x, such as "HasProperty(x,Metal), !HasProperty(x,Toxic)",
        or words, such as "vegan" or "no nuts".
        """
        return substitution.substitutes(
            self.situation, missing, purpose, among, require, min_probability
        )

    def locate(
        self,
        name: str,
        searched: Iterable[str] = (),
        among: Iterable[str] | None = None,
        start: str | Sequence[float] | None = None,
    ) -> list[Place]:
        """Where to look next. The probabilities sum to 1 with the last place, "elsewhere".

        With `start`, a place of the map or a position, the order shortens the expected way.
        """
        places = None if among is None else list_of_names(among)
        return search.locate(self.situation, name, list_of_names(searched), places, start)

    def put_away(self, name: str, among: Iterable[str] | None = None) -> list[Placement]:
        """Where a thing belongs, by the household's preferences if they bear on it; best first."""
        places = None if among is None else list_of_names(among)
        return tidying.put_away(self.situation, name, places)

    def scene(self, detections: Any, classes: Any = None) -> Scene:
        """What a detector sees, as `{"id": ..., "hypotheses": [(label, score), ...]}` each."""
        return Scene(self.situation, detections_from(detections, classes))

    def observe(
        self, facts: str, track: str | int | None = None, time: Time | None = None
    ) -> "Network":
        """Count one real observation. What a `track` soon repeats of one thing counts once.

        `time` is ISO 8601 text, a datetime or seconds since 1970. It is now by default.
        """
        return self.observe_all([Observation(facts, track, None, time)])

    def observe_all(self, observations: Iterable[Observation]) -> "Network":
        return Network(observed(self.situation, observations))

    def forget(
        self, *, track: str | int | None = None, name: str | None = None, last: int | None = None
    ) -> "Network":
        """Take back one of these, as if it had never been told.

        - `track`: every observation under that id
        - `name`: a named object or place with what was seen of it, or a thing's preferences
        - `last`: that many of the observations and preferences that were told last
        """
        return Network(retractions.forget(self.situation, track, name, last))

    def with_seeds(self, words: Iterable[str]) -> "Network":
        return Network(seeds.with_seeds(self.situation, words))

    def without_seeds(self, words: Iterable[str]) -> "Network":
        return Network(seeds.without_seeds(self.situation, words))

    def with_place(
        self,
        name: str,
        kind: str,
        within: str | None = None,
        position: Iterable[float] | str | None = None,
    ) -> "Network":
        """Name a real place, or move one: `with_place("box_1", "box", within="garage")`."""
        point = position_in({"position": position}, str(name))
        return Network(ids.with_place(self.situation, name, kind, within, point))

    def with_place_renamed(self, name: str, new_name: str) -> "Network":
        """Give a named place another id, keeping what was seen, preferred and ruled of it."""
        return Network(ids.with_place_renamed(self.situation, name, new_name))

    def with_map(
        self, places: PathLike | Iterable[Mapping[str, Any]] | Mapping[str, Any]
    ) -> "Network":
        """Name a home's places, from a file or a list of {"id", "kind", "within", "position"}."""
        return Network(maps.with_map(self.situation, read_map(places)))

    def with_preference(self, thing: str, place: str) -> "Network":
        """Say once where a thing belongs: `with_preference("shirt", "basket")`."""
        return Network(preferences.with_preference(self.situation, thing, place))

    def with_object(self, name: str, kind: str) -> "Network":
        """Name a real object: `with_object("mug_3", "mug")`."""
        return Network(ids.with_object(self.situation, name, kind))

    def with_rules(self, rules: str | Iterable[str]) -> "Network":
        """Add constraints, facts or fragments, which every later answer honours.

        - a constraint: "HasProperty(x,Sharp) => !AtLocation(x,Toy_box)"
        - a fact about a named object: "!UsedFor(knife_2,Cut)"
        - a fragment: "P(AtLocation(x,Garage) | IsA(x,Mug)) = 0.9"
        """
        return Network(rule_updates.with_rules(self.situation, rules))

    def without_rules(self, rules: str | Iterable[str]) -> "Network":
        return Network(rule_updates.without_rules(self.situation, rules))

    def with_pack(self, pack: PathLike | Pack | None) -> "Network":
        """Rebuild from another pack (None is the starter), keeping senses and all it was told."""
        return Network(seeds.with_pack(self.situation, Pack.open(pack)))

    def save(self, path: PathLike) -> None:
        """Write the file all at once, or not at all. To change a shared file, use `update`."""
        network_file.write(self.situation, path)

    def export(self, path: PathLike, query: str | None = None) -> "Exported":
        """Write XMLBIF: the whole network for one object x, or the part that a query needs."""
        from .io.xmlbif import export

        return export(self.situation, path, query)

    def draw(
        self,
        query: str | None = None,
        format: str = "svg",
        *,
        links: int | None = None,
        locate: str | None = None,
        start: str | None = None,
    ) -> str:
        """The network, or one query's neighbourhood, as the text of an SVG or a DOT file.

        Each kind shows its strongest `links` of each relation: by default, fewer among many kinds.
        With `locate`, it is the home's map, with where that thing probably is.
        """
        from .drawing import draw, map_svg

        if locate is None and start is None:
            return draw(self.situation, query, format, links)
        if locate is None or query is not None or str(format).lower() != "svg":
            raise InputError("a map is drawn as SVG, with a thing to locate and with no query")
        return map_svg(self.situation, locate, start)

    def _repr_svg_(self) -> str:
        return self.draw()

    def __repr__(self) -> str:
        return f"<Network of {len(self.senses)} seeds>"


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
    if not choices:
        raise InputError("a network needs at least one seed word")
    return build_from_things({c.word: c.described for c in choices}, environment, pack, profile)


def build_from_things(
    seeds: Mapping[str, Described], environment: str | None, pack: Pack, profile: Profile
) -> Network:
    if environment is not None:
        environment = concept_named(AT_LOCATION, environment, pack, profile)
    return Network(Situation(Setting(seeds, environment, Knowledge.of(pack, profile))))


def load(path: PathLike, pack: PathLike | Pack | None = None) -> Network:
    """Open a saved network. Without its pack, it answers for its own nodes only."""
    return Network(network_file.NetworkFile(path, pack).read())


def update(
    path: PathLike, change: Callable[[Network], Network], pack: PathLike | Pack | None = None
) -> Network:
    """Load, change and save a file, while other processes that update it wait their turn."""
    checked(change, Callable, "a function from a network to a network")

    def changed(situation: Situation) -> Situation:
        network = change(Network(situation))
        return checked(network, Network, "the function to return a network").situation

    return Network(network_file.last_updated(path, pack).update(changed))
