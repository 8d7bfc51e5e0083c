"""The path from which the first release's docs import `build_pack`. Programs still use it."""

from .build import build_pack

__all__ = ["build_pack"]
