"""From the catalogue to CPFs: each variable's probability, given a kind and a material."""

from .columns import SPLIT_SHARE, CatalogueVariants
from .sizes import inner_size
from .uses import uses_listed

__all__ = ["SPLIT_SHARE", "CatalogueVariants", "inner_size", "uses_listed"]
