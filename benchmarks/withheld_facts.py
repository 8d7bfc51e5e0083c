"""How many facts about household things come back after they are taken out of the pack."""

import numpy as np
from timing import print_table

from situated.bln import build
from situated.knowledge import PROFILES, RELATIONS, Pack, likeliest_thing
from situated.knowledge.lexicon.common_names import common_name

HOUSEHOLD_THINGS = 500
# A fact from one contributor is wrong too often to stand for the truth.
FIRM = 2
MISSION = "P(UsedFor(x,Saute) | IsA(x,Frying_pan))"


def without(withheld) -> Pack:
    """The starter pack, with no weight on any edge for which `withheld(start, end)` holds."""
    pack = Pack.open(Pack.open().folder)
    facts = pack.facts
    edges = zip(facts.starts.tolist(), facts.ends.values.tolist(), strict=True)
    gone = [withheld(facts.terms[start], facts.terms[end]) for start, end in edges]
    facts.weights = np.where(gone, 0, facts.weights)
    return pack


def recovered():
    whole, random = Pack.open(), np.random.default_rng(0)
    synsets = whole.expectations.things[:HOUSEHOLD_THINGS]
    names = sorted({common_name(synset, whole.wordnet, whole.facts) for synset in synsets})
    firm = [
        fact
        for name in names
        for fact in whole.facts.about(name, RELATIONS)
        if fact.weight >= FIRM and whole.wordnet.senses(fact.end, "")
    ]
    chosen = [fact for fact in firm if random.random() < 0.1]
    # Under every synonym and relation, and inside longer phrases: "cut bread" would give "cut".
    hidden = {}
    for fact in chosen:
        for name in [
            fact.start,
            *whole.wordnet.synonyms(likeliest_thing(fact.start, whole).synset),
        ]:
            hidden.setdefault(name, []).append(f" {fact.end} ")
    pack = without(lambda start, end: any(word in f" {end} " for word in hidden.get(start, ())))
    networks = [build(["mug"], pack=pack, profile=profile) for profile in PROFILES]
    for relation in RELATIONS:
        own = [fact for fact in chosen if fact.relation == relation]
        true = [(fact.start, fact.end) for fact in own]
        shuffled = list(zip(random.choice(names, len(own)), [f.end for f in own], strict=True))
        shares = [
            np.mean([network.rank(relation, a, [b])[0].probability > 0.5 for a, b in pairs])
            for network in networks
            for pairs in (true, shuffled)
        ]
        yield relation, len(own), *(f"{share:.2f}" for share in shares)


def main() -> None:
    header = [f"{profile}{kind}" for profile in PROFILES for kind in ("", ", random objects")]
    print_table("Withheld facts above 0.5", ("Relation", "Facts", *header), recovered())
    pack = without(
        lambda start, end: (
            "saute" in end and start in ("fry pan", "frying pan", "frypan", "skillet", "pan")
        )
    )
    rows = [
        (name, f"{build(['frying pan'], pack=pack, profile=name).query(MISSION).probability:.2f}")
        for name in PROFILES
    ]
    print_table("The mission's query, with no fact on pans and sauteing", ("Profile", "P"), rows)


if __name__ == "__main__":
    main()
