"""One variable of a ground network."""

from dataclasses import dataclass

from .cpfs import CPF
from .errors import NetworkError, UnknownStateError

BOOLEAN = ("False", "True")

# Long tuples of states that passed their check, by identity: a grounder hands the same one to node
# after node. Holding a tuple keeps its id from being reused.
_checked_states: dict[int, tuple[str, ...]] = {}
_MANY_STATES = 32
_KEPT_STATE_TUPLES = 64


@dataclass(frozen=True)
class Node:
    """A variable, its states, and how it depends on its parents."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    cpf: CPF

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name:
            raise NetworkError(f"a node's name must be a non-empty string, not {self.name!r}")
        if self.states is not BOOLEAN and id(self.states) not in _checked_states:
            self._check_names("states", self.states)
            if len(self.states) >= _MANY_STATES:
                if len(_checked_states) >= _KEPT_STATE_TUPLES:
                    _checked_states.clear()
                _checked_states[id(self.states)] = self.states
        if not self.states:
            raise NetworkError(f"node {self.name} has no states")
        self._check_names("parents", self.parents)
        if not isinstance(self.cpf, CPF):
            raise NetworkError(f"node {self.name} needs a CPF, such as Table(probabilities)")

    def _check_names(self, field: str, names: tuple[str, ...]) -> None:
        if not isinstance(names, tuple):
            if not isinstance(names, list):
                raise NetworkError(f"the {field} of {self.name} must be a tuple of strings")
            object.__setattr__(self, field, tuple(names))
        try:
            "".join(names)  # The quickest check of thousands of types.
        except TypeError:
            raise NetworkError(f"the {field} of {self.name} must be strings") from None
        if len(set(names)) < len(names):
            raise NetworkError(f"the {field} of {self.name} hold a name twice")

    def state_index(self, state: str) -> int:
        try:
            return self.states.index(state)
        except ValueError:
            shown = ", ".join(map(repr, self.states[:10])) + ", ..." * (len(self.states) > 10)
            raise UnknownStateError(
                f"{self.name} has no state {state!r}: its states are {shown}"
            ) from None
