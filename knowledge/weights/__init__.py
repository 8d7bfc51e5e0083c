"""The one scorer, its fitter, and the shipped weights: a JSON file for each scorer."""
