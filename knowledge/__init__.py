"""Words, senses, facts and their strengths. Nothing here knows of networks."""

from .actions import affordances, fit_affordances
from .catalogue import Need
from .lexicon.chains import compress_chains
from .lexicon.classes import kinds_above
from .lexicon.concepts import (
    AT_LOCATION,
    HAS_PROPERTY,
    IS_A,
    RELATIONS,
    USED_FOR,
    concept_named,
    places_named_within,
    relation_named,
    trait_named,
    uninflected_words,
    without_near_duplicates,
)
from .lexicon.detectors import coco_name, detected_thing
from .lexicon.disambiguation import (
    SenseChoice,
    choose_senses,
    current_thing,
    disambiguate,
    likeliest_thing,
    list_of_names,
    read_thing,
)
from .lexicon.names import read_name
from .lexicon.taxonomy import is_general, is_under, kinds_of, things_under
from .lexicon.things import Described, Thing, all_things, catalogued_thing
from .lexicon.words import UnknownWordError, plain_name
from .pack.pack import Pack
from .pack.spelling import constant, squeezed
from .profiles import PROFILES, Profile
from .scoring.listings import listed, places_implied
from .scoring.neighbours import entry_of
from .scoring.scores import Basis, Scores, Support
from .weights.scorer import logistic, logit

__all__ = [
    "AT_LOCATION",
    "HAS_PROPERTY",
    "IS_A",
    "PROFILES",
    "RELATIONS",
    "USED_FOR",
    "Basis",
    "Described",
    "Need",
    "Pack",
    "Profile",
    "Scores",
    "SenseChoice",
    "Support",
    "Thing",
    "UnknownWordError",
    "affordances",
    "all_things",
    "catalogued_thing",
    "choose_senses",
    "coco_name",
    "compress_chains",
    "concept_named",
    "constant",
    "current_thing",
    "detected_thing",
    "disambiguate",
    "entry_of",
    "fit_affordances",
    "is_general",
    "is_under",
    "kinds_above",
    "kinds_of",
    "likeliest_thing",
    "list_of_names",
    "listed",
    "logistic",
    "logit",
    "places_implied",
    "places_named_within",
    "plain_name",
    "read_name",
    "read_thing",
    "relation_named",
    "squeezed",
    "things_under",
    "trait_named",
    "uninflected_words",
    "without_near_duplicates",
]
