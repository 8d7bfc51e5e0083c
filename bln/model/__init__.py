"""What a network believes: kinds, their tables, what it was told, and the formulas over them."""
