"""The signatures of functions, and which entities belong to which types."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ...common.arguments import checked, mapping_of, tuple_of
from ...inference import BOOLEAN
from .errors import ModelError, UndeclaredError, WrongTypeError, listing
from .formulas import FUNCTION_PATTERN, KEYWORD_PATTERN, Atom, Literal

is_function_name = re.compile(f"(?!{KEYWORD_PATTERN}){FUNCTION_PATTERN}").fullmatch


def as_names(names: Iterable[str], what: str) -> tuple[str, ...]:
    """`names` as a tuple. A bare string would quietly be taken letter by letter."""
    if isinstance(names, str):
        raise ModelError(f"{what} must be a list of names: write [{names!r}]")
    return tuple_of(names, str, f"names as {what}")


@dataclass(frozen=True, slots=True)
class Function:
    """A random function: one random variable over `values` for each tuple of entities."""

    name: str
    argument_types: tuple[str, ...]
    values: tuple[str, ...] = BOOLEAN

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not is_function_name(self.name):
            raise ModelError(
                f"{self.name!r} cannot name a function: use letters, digits and underscores, "
                "and no keyword"
            )
        object.__setattr__(self, "argument_types", as_names(self.argument_types, "argument types"))
        if self.values is BOOLEAN:
            return
        object.__setattr__(self, "values", as_names(self.values, "values"))
        if not self.values or len(set(self.values)) < len(self.values):
            raise ModelError(f"{self.name} needs one or more values, all different")
        if self.values == BOOLEAN[::-1]:
            raise ModelError(f"the values of the boolean {self.name} go in the order False, True")

    def __call__(self, *arguments: str) -> Atom:
        return Atom(self.name, tuple_of(arguments, str, "names as arguments"))

    def __str__(self) -> str:
        return str(Atom(self.name, self.argument_types))

    def check_value(self, literal: Literal) -> None:
        if literal.value not in self.values:
            raise UndeclaredError(
                f"{literal.as_written} needs one of the values of {self.name} after '=': "
                f"{listing(self.values)}"
            )


class Entities:
    """The members of each type, in the order in which they were met.

    A type whose entities are declared admits no others. Any other type gains as a member each
    name that is used in one of its argument places.
    """

    def __init__(self) -> None:
        self.supertypes: dict[str, str] = {}
        self._members: dict[str, dict[str, None]] = {}
        self._closed_types: set[str] = set()
        self._declared_type: dict[str, str] = {}
        self._inferred_type: dict[str, str] = {}

    def copy(self) -> "Entities":
        twin = Entities()
        twin.supertypes.update(self.supertypes)
        twin._members.update({name: dict(members) for name, members in self._members.items()})
        twin._closed_types.update(self._closed_types)
        twin._declared_type.update(self._declared_type)
        twin._inferred_type.update(self._inferred_type)
        return twin

    def declare_supertypes(self, supertypes: Mapping[str, str]) -> None:
        for subtype, supertype in supertypes.items():
            if self.is_subtype(supertype, subtype):
                raise ModelError(f"the type {subtype} cannot be a subtype of itself")
            if self.supertypes.setdefault(subtype, supertype) != supertype:
                raise ModelError(f"{subtype} already has the supertype {self.supertypes[subtype]}")

    def declare(
        self, entities: Mapping[str, Iterable[str]], functions: Iterable[Function], closing: bool
    ) -> None:
        """Add members by type. With `closing`, these types admit no others from then on."""
        entities = mapping_of(entities, str, object, "types to their entities")
        known = {name for function in functions for name in function.argument_types}
        known.update(self.supertypes, self.supertypes.values())
        for type_name, names in entities.items():
            if type_name not in known:
                raise UndeclaredError(
                    f"the type {type_name} is not declared; the types are {listing(sorted(known))}"
                )
            if closing:
                self._closed_types.add(type_name)
            for name in as_names(names, f"the entities of {type_name}"):
                self._members.setdefault(type_name, {})[name] = None
                self._declared_type[name] = type_name

    def is_subtype(self, subtype: str, supertype: str) -> bool:
        """Every type counts as a subtype of itself."""
        while subtype != supertype and subtype in self.supertypes:
            subtype = self.supertypes[subtype]
        return subtype == supertype

    def is_declared(self, name: str) -> bool:
        return name in self._declared_type

    def has(self, type_name: str, name: str) -> bool:
        if name in self._members.get(type_name, ()):
            return True
        return any(
            name in self._members.get(subtype, ()) and self.is_subtype(subtype, type_name)
            for subtype in self.supertypes
        )

    def members(self, type_name: str) -> tuple[str, ...]:
        found: dict[str, None] = {}
        for subtype, members in self._members.items():
            if self.is_subtype(subtype, type_name):
                found.update(members)
        return tuple(found)

    def admit_constant(self, name: str, type_name: str, atom: Atom) -> None:
        """Note a constant of the model. It may have several types: a sink is a kind and a place."""
        if name not in self._declared_type and type_name not in self._closed_types:
            self._members.setdefault(type_name, {})[name] = None
        elif not self.has(type_name, name):
            if name in self._declared_type:
                raise _wrong_type(atom, name, self._declared_type[name], type_name)
            raise UndeclaredError(
                f"{name} in {atom} is not a declared {type_name}: declare it, "
                f"or use one of {listing(self.members(type_name))}"
            )

    def admit_object(self, name: str, type_name: str, atom: Atom) -> None:
        """Note a name from a query or evidence. It has one type, so swapped arguments show."""
        if self.has(type_name, name):
            return
        earlier = self._inferred_type.get(name, type_name)
        if not self.is_subtype(type_name, earlier):
            raise _wrong_type(atom, name, earlier, type_name)
        self.admit_constant(name, type_name, atom)
        self._inferred_type[name] = type_name


def _wrong_type(atom: Atom, name: str, actual: str, needed: str) -> WrongTypeError:
    return WrongTypeError(f"{name} has the type {actual}, but {atom} needs the type {needed} there")


def function_of(atom: Atom, functions: Mapping[str, Function]) -> Function:
    """The declaration that `atom` uses, after a check of its number of arguments."""
    function = functions.get(checked(atom, Atom, "an Atom").function)
    if function is None:
        raise UndeclaredError(
            f"the function {atom.function} in {atom} is not declared; "
            f"the functions are {listing(functions)}"
        )
    if not isinstance(atom.arguments, tuple):
        raise ModelError(f"the arguments of {atom.function} must be a tuple: {atom.arguments!r}")
    if len(atom.arguments) != len(function.argument_types):
        raise WrongTypeError(f"{atom} has the wrong number of arguments for {function}")
    return function
