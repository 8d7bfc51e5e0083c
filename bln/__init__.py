"""Situated networks: build one from seed words, ask it questions, and teach it."""

from ..common.errors import SituatedError
from .asking.answering import Answer, Result
from .asking.listing import Link
from .building.updating import Observation
from .files.inputs import read_detections, read_observations, read_seeds
from .impromptu import network_for_query, network_for_scene, network_for_substitution
from .network import Network, build, load, update
from .tasks.locating import Place
from .tasks.scenes import Match, Scene
from .tasks.substitution import Substitute

__all__ = [
    "Answer",
    "Link",
    "Match",
    "Network",
    "Observation",
    "Place",
    "Result",
    "Scene",
    "SituatedError",
    "Substitute",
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
