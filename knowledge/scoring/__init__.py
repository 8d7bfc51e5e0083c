"""How likely each fact is: what the catalogue lists, and a scorer's guess at the rest."""
