"""Which method reads names: ours, with the catalogue, or the paper's, with WordNet alone."""

from typing import Protocol

from ...common.errors import InputError

_USES_CATALOGUE = {"default": True, "paper": False}


class Named(Protocol):
    @property
    def name(self) -> str: ...


ProfileLike = str | Named
"""A profile, or its name."""


def uses_catalogue(profile: ProfileLike) -> bool:
    name = getattr(profile, "name", profile)
    if not isinstance(name, str) or name not in _USES_CATALOGUE:
        raise InputError(f"unknown profile {name!r}: use {' or '.join(_USES_CATALOGUE)}")
    return _USES_CATALOGUE[name]
