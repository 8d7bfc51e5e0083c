"""The catalogue of everyday things, uses, materials, places and harms. See docs/catalogue.md."""

from .catalogue import SHIPPED, Catalogue
from .rows import Bound, Entry, Exposure, HarmRule, Material, Need, PlaceRow, Property, Use
from .table import CatalogueError, key_of

__all__ = [
    "SHIPPED",
    "Bound",
    "Catalogue",
    "CatalogueError",
    "Entry",
    "Exposure",
    "HarmRule",
    "Material",
    "Need",
    "PlaceRow",
    "Property",
    "Use",
    "key_of",
]
