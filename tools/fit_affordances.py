"""Fit knowledge/actions.json to the model-labelled pairs in tools/labels.

    python tools/fit_affordances.py

Run it after a change to a completion signal, to the sense coefficients or to the starter pack. No
public gold set is used, so those stay a fair test: benchmarks/affordances.py measures the result.
"""

from pathlib import Path

from situated.knowledge import Pack
from situated.knowledge.actions.methods import METHODS
from situated.knowledge.actions.model import FILE, AffordanceModel, write_models
from situated.knowledge.actions.pairs import measure_pairs, read_pairs, resolve_all

LABELS = Path(__file__).parent / "labels" / "affordances.tsv"


def main() -> None:
    pack = Pack.open()
    pairs = resolve_all(read_pairs(LABELS), pack, labelled=True)
    models = []
    for name, method in METHODS.items():
        measures = measure_pairs(method.measure, pairs, pack)
        blank = method.scorer.blank(measures)
        models.append(AffordanceModel(name, blank.refitted(measures, pairs.labels())))
    write_models(models, FILE)


if __name__ == "__main__":
    main()
