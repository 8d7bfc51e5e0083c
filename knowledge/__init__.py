"""Words, senses, facts and their strengths. Nothing here knows of networks."""

from .actions import affordances, fit_affordances
from .coefficients import Signals, logistic, logit
from .completion.wording import negated
from .objects.household import household_shortlist
from .objects.natures import is_other_building, touches_the_body
from .objects.objections import objection
from .objects.resemblance import resemblance_signals
from .pack import Pack
from .profiles import PROFILES, Profile
from .scores import Basis, Scores, Support
from .words.classes import kinds_above
from .words.concepts import (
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
from .words.disambiguation import (
    SenseChoice,
    choose_senses,
    disambiguate,
    likeliest_thing,
    list_of_names,
)
from .words.lexicon import UnknownWordError, plain_name
from .words.spelling import constant, squeezed
from .words.taxonomy import compress_chains, is_under
from .words.things import Thing, read_name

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
