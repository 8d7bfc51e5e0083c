"""Situated networks: build one from seed words, ask it questions, and teach it."""

from ..common.errors import SituatedError
from .impromptu import network_for_query, network_for_scene, network_for_substitution
from .io.detections import read_detections
from .io.logs import read_observations
from .io.seed_lists import read_seeds
from .network import Network, build, load, update
from .query.links import Link
from .query.results import Answer, Result
from .tasks.description import Description
from .tasks.offers import Offers, Rejection, Substitute
from .tasks.scenes import Match, Scene
from .tasks.search import Place
from .tasks.tidying import Placement
from .tasks.verdicts import Verdict
from .updates.observations import Observation

__all__ = [
    "Answer",
    "Description",
    "Link",
    "Match",
    "Network",
    "Observation",
    "Offers",
    "Place",
    "Placement",
    "Rejection",
    "Result",
    "Scene",
    "SituatedError",
    "Substitute",
    "Verdict",
    "build",
    "load",
    "network_for_query",
    "network_for_scene",
    "network_for_substitution",
    "read_detections",
    "read_observations",
    "read_seeds",
    "update",
]
