"""Situated networks: build one from seed words, ask it questions, and teach it."""

from ..common.errors import SituatedError
from .answering import Answer, Result
from .listing import Link
from .locating import Place
from .network import Network, build, load, update
from .scenes import Scene
from .substitution import Substitute
from .updating import Observation

__all__ = [
    "Answer",
    "Link",
    "Network",
    "Observation",
    "Place",
    "Result",
    "Scene",
    "SituatedError",
    "Substitute",
    "build",
    "load",
    "update",
]
