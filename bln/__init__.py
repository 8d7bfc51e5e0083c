"""Situated networks: build one from seed words, ask it questions, and teach it."""

from ..common.errors import SituatedError
from .answering import Answer, Result
from .impromptu import network_for_query, network_for_scene, network_for_substitution
from .inputs import read_detections, read_observations, read_seeds
from .listing import Link
from .locating import Place
from .network import Network, build, load, update
from .scenes import Match, Scene
from .substitution import Substitute
from .updating import Observation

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
