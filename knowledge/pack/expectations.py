"""What a language model expected of each everyday thing when the pack was built.

For each of a few questions, it is a probability for every word that might answer. The table is
stored at low rank, with each thing's likeliest words kept exactly.
"""

from functools import cached_property

import numpy as np

from .storage import Part
from .vectors import LEADING, Vectors, unit
from .wordnet import Synset

QUESTIONS = ("place", "use", "property", "material", "patient", "alternative")
LOG_FLOOR = -13.0
LOG_STEP = LOG_FLOOR / 255


class Question:
    """The answers to one question, such as "what is it used for?". Rows are everyday things."""

    def __init__(self, part: Part, name: str, vectors: Vectors) -> None:
        self.word_vectors = vectors.of(part.strings(f"{name}_words"))
        self.mean_probability = part.array(f"{name}_mean_probability")
        self._coordinates = part.array(f"{name}_coordinates")
        self._axes = part.array(f"{name}_axes") * part.array(f"{name}_scales")[:, None]
        self._spread = part.array(f"{name}_spread")
        self._top_columns = part.array(f"{name}_top_columns")
        self._top_steps = part.array(f"{name}_top_steps")

    def answers(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's coordinates, its likeliest words, and their probabilities."""
        probabilities = np.exp(self._top_steps[rows] * np.float32(LOG_STEP))
        words = self._top_columns[rows].astype(np.intp)
        return self._coordinates[rows].astype(np.float32), words, probabilities

    def direction(self, weights: np.ndarray) -> np.ndarray:
        """Coordinates along this are a weighted sum of words' logs, in standard deviations."""
        along = self._axes @ weights
        return along / np.linalg.norm(along * self._spread)


class Expectations:
    def __init__(self, part: Part, vectors: Vectors) -> None:
        self._part = part
        self._vectors = vectors
        self._questions: dict[str, Question] = {}

    @cached_property
    def things(self) -> list[Synset]:
        """The everyday things, the most familiar first."""
        return self._part.integers("things").tolist()

    @cached_property
    def row_of(self) -> dict[Synset, int]:
        return {thing: row for row, thing in enumerate(self.things)}

    @cached_property
    def thing_vectors(self) -> np.ndarray:
        return unit(self._part.array("thing_vectors")[:, :LEADING].astype(np.float32))

    def __getitem__(self, question: str) -> Question:
        if question not in self._questions:
            self._questions[question] = Question(self._part, question, self._vectors)
        return self._questions[question]
