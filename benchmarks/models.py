"""Users' own models: ProbCog's example cases, counting against pgmpy, and the growth of grounding.

python benchmarks/models.py [--data ../shared/data]
"""

import argparse
import csv
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from timing import duration, hardware, print_table, ratio, seconds_per_call

from situated.bln.probcog import learn_from_files, read_problem
from situated.bln.template import (
    Constraint,
    Database,
    Definition,
    Fragment,
    Function,
    Literal,
    Model,
    World,
    ground,
    learn,
    parse_formula,
)
from situated.inference import Table, warm_up

Row = Sequence[object]


def probcog_cases(folder: Path) -> Iterator[Row]:
    """From the files to every marginal, by each method."""
    cases = defaultdict(list)
    with open(folder / "posteriors.tsv", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            if row["dir"] in ("alarm", "tweety", "grades", "meals"):
                cases[row["dir"], row["decls"], row["evidence"]].append(row)
    for (name, declarations, evidence), rows in cases.items():
        first, cells = rows[0], []
        for method in ("exact", "lw", "gibbs"):
            start = time.process_time()
            problem = read_problem(
                folder / name / declarations,
                fragments=folder / name / first["network"],
                constraints=folder / name / first["logic"],
                evidence=folder / name / evidence,
                closed_world=re.findall(r"\w+", first["closed_world"]),
            )
            found = problem.marginals(method=method, threads=1).marginals
            seconds = time.process_time() - start
            error = max(abs(found[r["atom"]][r["value"]] - float(r["probability"])) for r in rows)
            cells.append(f"{error:.1g} in {duration(seconds)}")
        yield f"{declarations}, {evidence}", len(problem.grounding.network), *cells


def counting(path: Path, size: int) -> Row:
    """Each variable becomes a function of a row. Both learners get the same columns of codes."""
    import pandas
    from pgmpy.models import DiscreteBayesianNetwork
    from pgmpy.parameter_estimator import DiscreteMLE

    plain = read_problem(path).model
    functions = {name: Function(name, ("row",), f.values) for name, f in plain.functions.items()}
    fragments = [
        Fragment(
            functions[f.child.function]("r"),
            tuple(functions[p.function]("r") for p in f.parents),
            f.cpf,
        )
        for f in plain.fragments
        if isinstance(f, Fragment)
    ]
    model = Model(functions.values(), fragments)
    rng = np.random.default_rng(0)
    columns = {
        name: rng.integers(len(f.values), size=size, dtype=np.int8) for name, f in functions.items()
    }
    members = {"row": [f"R{at}" for at in range(size)]}
    frame = pandas.DataFrame(
        {
            name: pandas.Categorical.from_codes(columns[name], f.values)
            for name, f in functions.items()
        }
    )
    network = DiscreteBayesianNetwork()
    network.add_nodes_from(functions)
    network.add_edges_from((p.function, f.child.function) for f in fragments for p in f.parents)

    def ours() -> Model:
        return learn(model, [World(model, members, columns)], smoothing=0).model

    def theirs() -> None:
        network.fit(frame, estimator=DiscreteMLE(n_jobs=1))

    own, peer = seconds_per_call(ours), seconds_per_call(theirs)
    difference = 0.0
    for fragment in ours().fragments:
        family = [atom.function for atom in (*fragment.parents, fragment.child)]
        cpd = network.get_cpds(family[-1])
        table = cpd.values.transpose([cpd.variables.index(name) for name in family])
        orders = [[cpd.state_names[n].index(v) for v in functions[n].values] for n in family]
        difference = max(difference, abs(table[np.ix_(*orders)] - fragment.cpf.probabilities).max())

    few = min(size, 5_000)
    facts = [
        Literal(function(members["row"][at]), function.values[columns[name][at]])
        for name, function in functions.items()
        for at in range(few)
    ]
    from_facts = seconds_per_call(lambda: learn(model, [Database(facts)], smoothing=0))
    rates = [f"{rate:,.0f}" for rate in (size / own, size / peer, few / from_facts)]
    name = path.name.partition(".")[0]
    return name, f"{size:,}", *rates[:2], ratio(peer / own), f"{difference:.0e}", rates[2]


def grounding() -> Iterator[Row]:
    """A model with a free variable, a combining rule, an aggregate and a quantified constraint."""
    kind = Function("kind", ("thing",), ("Knife", "Toy", "Cup"))
    sharp, lost, found = (Function(name, ("thing",)) for name in ("sharp", "lost", "found"))
    inside = Function("inside", ("thing", "place"))
    model = Model(
        [kind, sharp, lost, found, inside],
        [
            Fragment(kind("x"), (), Table([0.2, 0.3, 0.5])),
            Fragment(sharp("x"), (kind("x"),), Table([[0.1, 0.9], [0.9, 0.1], [0.8, 0.2]])),
            Fragment(inside("x", "p"), (), Table([0.8, 0.2])),
            Fragment(found("x"), (inside("x", "p"),), Table([[1, 0], [0.3, 0.7]])),
            Definition(lost("x"), parse_formula("FORALL p (!inside(x,p))")),
        ],
        [Constraint(parse_formula("sharp(x) => !inside(x,ToyBox) ^ EXIST p (inside(x,p))"))],
        entities={"place": ["ToyBox", "Drawer", "Shelf", "Sink"]},
        combining_rules={"found": "noisy-or"},
    )
    for things in (64, 640, 2_000, 6_400):
        objects = {"thing": [f"T{at}" for at in range(things)]}
        size = len(ground(model, objects=objects).network)
        seconds = seconds_per_call(lambda objects=objects: ground(model, objects=objects), 1.0)
        yield f"{size:,}", duration(seconds), duration(seconds / size)


def learning_meals(folder: Path) -> Row:
    start = time.process_time()
    training = learn_from_files(folder / "meals_any_for.blnd", [folder / "train.blogdb"])
    with tempfile.TemporaryDirectory() as scratch:
        training.save(Path(scratch) / "learnt.xml")
    examples = sum(counted.examples for counted in training.counted)
    return f"{examples:,}", duration(time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    print(f"{hardware()}; one thread, CPU time")
    print_table("Grounding", ["Variables", "Time", "Per variable"], grounding())
    warm_up()
    print_table(
        "ProbCog's cases: the worst error of any marginal, and the time from the files",
        ["Case", "Variables", "exact", "lw", "gibbs"],
        probcog_cases(data / "probcog"),
    )
    print_table(
        "Learning meals, from file to file",
        ["Ground fragments counted", "Time"],
        [learning_meals(data / "probcog" / "meals")],
    )
    print_table(
        "Counting, in rows per second",
        ["Network", "Rows", "Ours", "pgmpy", "Ratio", "Largest difference", "Ours, from facts"],
        (
            counting(data / "networks" / f"{name}.bif.gz", size)
            for name in ("alarm", "hailfinder")
            for size in (10_000, 100_000, 1_000_000)
        ),
    )


if __name__ == "__main__":
    main()
