"""What a language model expected of each everyday thing when the pack was built.

For each of a few questions, it is a probability for every word that might answer. The table is
stored at low rank, with each thing's likeliest words kept exactly.
"""

from functools import cached_property

import numpy as np

from .storage import Part
from .vectors import Vectors, unit
from .wordnet import Synset

QUESTIONS = ("place", "use", "property", "material", "patient", "alternative")
LOG_FLOOR = -13.0
LOG_STEP = LOG_FLOOR / 255


class Question:
    """The answers to one question, such as "what is it used for?". Rows are everyday things."""

    def __init__(self, part: Part, name: str, vectors: Vectors) -> None:
        self.words = part.strings(f"{name}_words")
        self.column_of = {word: column for column, word in enumerate(self.words)}
        self.word_vectors = vectors.of(self.words)
        self.fit_to_list = part.array(f"{name}_fit_to_list")
        """Whether each word is a clean answer, of the right part of speech."""
        self.mean_probability = part.array(f"{name}_mean_probability")
        self.mean_log = part.array(f"{name}_mean_log")
        self._coordinates = part.array(f"{name}_coordinates")
        self._axes = part.array(f"{name}_axes") * part.array(f"{name}_scales")[:, None]
        self._spread = part.array(f"{name}_spread")
        self._top_columns = part.array(f"{name}_top_columns")
        self._top_steps = part.array(f"{name}_top_steps")

    def logs(self, rows: np.ndarray) -> np.ndarray:
        """The log probability [row, word]."""
        logs = self._coordinates[rows].astype(np.float32) @ self._axes + self.mean_log
        top = self._top_steps[rows] * np.float32(LOG_STEP)
        np.minimum(logs, top[:, -1:], out=logs)
        np.put_along_axis(logs, self._top_columns[rows].astype(np.intp), top, axis=1)
        return logs

    def spread(self, mixtures: np.ndarray) -> np.ndarray:
        """How much a weighted sum of logs varies over all things, for each row of weights."""
        return np.linalg.norm(mixtures @ self._axes.T * self._spread, axis=1)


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
        return unit(self._part.array("thing_vectors").astype(np.float32))

    def __getitem__(self, question: str) -> Question:
        if question not in self._questions:
            self._questions[question] = Question(self._part, question, self._vectors)
        return self._questions[question]
