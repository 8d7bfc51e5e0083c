"""From the catalogue to CPFs: each variable's probability, given a kind and a material."""

from .columns import SPLIT_SHARE, CatalogueVariants
from .uses import uses_listed

__all__ = ["SPLIT_SHARE", "CatalogueVariants", "uses_listed"]
