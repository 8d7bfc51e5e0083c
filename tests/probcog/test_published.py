"""ProbCog's own example models, where they are at hand."""

import csv
import re
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest

from situated.bln.probcog import learn_from_files, read_problem


def cases(folder, *names):
    found = defaultdict(list)
    with open(folder / "posteriors.tsv", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            if row["dir"] in names:
                files = [row[key] for key in ("decls", "network", "logic", "evidence")]
                paths = tuple(name and folder / row["dir"] / name for name in files)
                found[paths, row["closed_world"]].append(row)
    return found


def worst_error(problem, rows, **options):
    found = problem.marginals(**options).marginals
    return max(abs(found[row["atom"]][row["value"]] - float(row["probability"])) for row in rows)


@pytest.mark.parametrize(("method", "tolerance"), [("exact", 1e-6), ("lw", 0.02), ("gibbs", 0.02)])
def test_the_fourteen_cases(published, method, tolerance):
    found = cases(published, "alarm", "tweety", "grades", "meals")
    assert len(found) == 14
    for ((declarations, fragments, logic, evidence), closed), rows in found.items():
        files = {"fragments": fragments, "constraints": logic, "evidence": evidence}
        problem = read_problem(declarations, closed_world=re.findall(r"\w+", closed), **files)
        assert worst_error(problem, rows, method=method) < tolerance, declarations


def test_the_hidden_markov_model_with_facts_in_place_of_prolog(published, tmp_path):
    ((((declarations, fragments, _, evidence), _), rows),) = cases(published, "hmm").items()
    (tmp_path / "hmm.blnd").write_text(re.sub("(?m)^prolog.*", "", declarations.read_text()))
    problem = read_problem(tmp_path / "hmm.blnd", fragments=fragments, evidence=evidence)
    problem = problem.with_evidence(" ".join(f"next({t},{t + 1})" for t in range(4)))
    assert worst_error(problem, rows) < 1e-6


def test_learning_on_meals_gives_the_frequencies_of_a_plain_loop(published):
    text = (published / "meals" / "train.blogdb").read_text()
    world = {
        (name, *arguments.replace(" ", "").split(",")): value
        for name, arguments, value in re.findall(r"(\w+)\((.*?)\) = (\w+)", text)
    }
    training = learn_from_files(
        published / "meals" / "meals_any_for.blnd",
        [published / "meals" / "train.blogdb"],
        smoothing=0,
    )
    ranges = {
        "p": [key[1] for key in world if key[0] == "name"],
        "m": [key[1] for key in world if key[0] == "mealT"],
        **{v.name: v.states for v in training.structure.network.variables if "(" not in v.name},
    }
    variables = training.structure.network.variables
    assert len(training.tables) == 10
    for place, table in training.tables.items():
        family = [variables[at] for at in (*variables[place].parents, place)]
        atoms = [re.findall(r"\w+", member.name) for member in family]
        names = sorted({name for atom in atoms for name in atom[1:]})
        counts = Counter()
        for entities in product(*(ranges[name] for name in names)):
            binding = dict(zip(names, entities, strict=True))
            keys = [(f, *map(binding.get, rest)) for f, *rest in atoms]
            counts[tuple(binding.get(key[0]) or world.get(key, "False") for key in keys)] += 1
        cells = [counts[states] for states in product(*(member.states for member in family))]
        expected = np.reshape(cells, table.shape).astype(float)
        expected[~expected.any(axis=-1)] = 1
        assert table == pytest.approx(expected / expected.sum(axis=-1, keepdims=True), abs=1e-12)
