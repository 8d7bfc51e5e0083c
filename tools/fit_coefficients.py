"""Fit knowledge/scoring/coefficients.json.

    python tools/fit_coefficients.py ../shared/data/gold

`cross_validate.py` measures the result. Run both after a change to a signal or to the starter pack.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from examples import CASES, fact_examples, sense_examples, substitution_examples
from fitting import Examples, fit_choices, fit_facts, fit_labels

from situated.knowledge import RELATIONS, USED_FOR, Pack
from situated.knowledge.profiles import default_profile
from situated.knowledge.scoring.coefficients import FILE, SUBSTITUTE, Coefficients, Weighing

OWN = {"scenes": 1, "contrasts": 2}
PUBLIC = {"twc": 1.5, "coat": 1.5, "forbes": 0.3, "housekeep": 3}
OWN_SHARE = 0.55
# Our scenes ask every use of every object, and users ask about likelier ones. This shift, in log
# odds, is about the best on our held-out labels.
BASE_RATE_SHIFTS = {USED_FOR: 0.35}


def fit(model: str, examples: Examples) -> Weighing:
    if model in RELATIONS:
        weighing = fit_facts(examples, OWN, PUBLIC, OWN_SHARE)
    elif model == SUBSTITUTE:
        weighing = fit_labels(examples, dict.fromkeys(CASES, 1), units=8, unit_penalty=20)
    else:
        return fit_choices(examples)
    return replace(weighing, bias=weighing.bias + BASE_RATE_SHIFTS.get(model, 0))


def write(coefficients: Coefficients) -> None:
    """One line for each figure, so that a refit shows as a readable difference."""

    def figures(weighing: Weighing) -> str:
        rounded = {
            name: value if name == "signals" else np.round(value.astype(float), 4).tolist()
            for name, value in vars(weighing).items()
            if name in Weighing.__dataclass_fields__
        }
        return ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in rounded.items())

    models = (f' "{name}": {{\n{figures(w)}\n }}' for name, w in coefficients.items())
    FILE.write_text("{\n" + ",\n".join(models) + "\n}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", type=Path, help="the folder of public gold sets")
    gold, pack = parser.parse_args().gold, Pack.open()
    examples = sense_examples(gold, pack) | fact_examples(gold, pack)
    coefficients = {model: fit(model, own) for model, own in examples.items()}
    # A substitute's signals are a network's answers, so they come last.
    cases = substitution_examples(pack, default_profile(coefficients))
    write({**coefficients, SUBSTITUTE: fit(SUBSTITUTE, cases)})


if __name__ == "__main__":
    main()
