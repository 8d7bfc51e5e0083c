"""Words, senses, facts and their strengths. Nothing here knows of networks."""

from .actions import affordances, fit_affordances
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
    without_near_duplicates,
)
from .lexicon.disambiguation import (
    SenseChoice,
    choose_senses,
    disambiguate,
    likeliest_thing,
    list_of_names,
)
from .lexicon.taxonomy import compress_chains, is_under
from .lexicon.things import Thing, read_name
from .lexicon.words import UnknownWordError, plain_name
from .pack.pack import Pack
from .pack.spelling import constant, squeezed
from .profiles import PROFILES, Profile
from .scoring.coefficients import Signals, logistic, logit
from .scoring.household import household_shortlist
from .scoring.natures import is_other_building, touches_the_body
from .scoring.objections import objection
from .scoring.resemblance import resemblance_signals
from .scoring.scores import Basis, Scores, Support
from .scoring.wording import negated

__all__ = [
    "AT_LOCATION",
    "HAS_PROPERTY",
    "IS_A",
    "PROFILES",
    "RELATIONS",
    "USED_FOR",
    "Basis",
    "Pack",
    "Profile",
    "Scores",
    "SenseChoice",
    "Signals",
    "Support",
    "Thing",
    "UnknownWordError",
    "affordances",
    "choose_senses",
    "compress_chains",
    "concept_named",
    "constant",
    "disambiguate",
    "fit_affordances",
    "household_shortlist",
    "is_other_building",
    "is_under",
    "kinds_above",
    "likeliest_thing",
    "list_of_names",
    "logistic",
    "logit",
    "negated",
    "objection",
    "places_named_within",
    "plain_name",
    "read_name",
    "relation_named",
    "resemblance_signals",
    "squeezed",
    "touches_the_body",
    "without_near_duplicates",
]
