"""Checking the catalogue's senses against WordNet."""

from ..catalogue import Catalogue
from ..catalogue.catalogue import ABOVE
from .wordnet import WordNet


def sense_faults(catalogue: Catalogue, wordnet: WordNet) -> list[str]:
    """A message for each sense that WordNet lacks or names otherwise, or that two rows own."""
    faults = []
    owners: dict[str, str] = {}
    for name, line in catalogue.things.lines.items():
        cell = line.cell("sense")
        sense = cell.removeprefix(ABOVE)
        if not cell:
            continue
        if (synset := wordnet.synset(sense)) is None:
            faults.append(f"{line.where}: WordNet has no sense '{sense}'")
        elif wordnet.name(synset) != sense:
            faults.append(f"{line.where}: write {sense} by WordNet's name, {wordnet.name(synset)}")
        elif cell == sense and (owner := owners.setdefault(sense, name)) != name:
            faults.append(f"{line.where}: {sense} is the sense of '{owner}': write {ABOVE}{sense}")
    return faults
