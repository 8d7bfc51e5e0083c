"""Results as JSON documents, the same from a command and from the HTTP service."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..bln import Network, Scene
    from ..knowledge import SenseChoice

Record = dict[str, Any]


def records(results: Iterable[Any]) -> list[Record]:
    """Answers, substitutes, places or matches."""
    return [result._asdict() for result in results]


def sense_records(choices: Iterable["SenseChoice"]) -> list[Record]:
    return [
        {
            "word": choice.word,
            "synset": choice.synset,
            "confidence": choice.confidence,
            "runner_up": choice.runner_up,
            "runner_up_confidence": choice.runner_up_confidence,
        }
        for choice in choices
    ]


def scene_record(scene: "Scene", condition: str) -> Record:
    matches = records(scene.which(condition))
    return {"matches": matches, "senses": scene.senses, "unknown_labels": scene.unknown_labels}


def explanation_record(explanation: str) -> Record:
    return {"explanation": explanation.split("\n")}


def picture_record(picture: str, format: str) -> Record:
    return {"format": format, "picture": picture}


class Change:
    """A change for `update` that remembers how many observations it started from."""

    def __init__(self, change: Callable[["Network"], "Network"]) -> None:
        self._change = change
        self._before = 0

    def __call__(self, network: "Network") -> "Network":
        self._before = network.situation.experience.observations
        return self._change(network)

    def observed_record(self, after: "Network") -> Record:
        summary = after.summary()
        return {**summary, "new": summary["observations"] - self._before}

    def forgotten_record(self, after: "Network") -> Record:
        summary = after.summary()
        return {**summary, "forgotten": self._before - summary["observations"]}
