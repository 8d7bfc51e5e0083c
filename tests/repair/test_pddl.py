"""What Fast Downward reads is read, and what is written differs only where the repair does."""

from pathlib import Path

import pytest

from situated.scenarios.repair import FILE_NAMES, repair

INPUTS = Path(__file__).parent / "inputs"
LUNCH = [
    "(take egg counter)",
    "(go counter shelf)",
    "(take saucepan1 shelf)",
    "(fry egg saucepan1)",
]
BY_THE_HALL = [LUNCH[0], "(go counter hall)", "(go hall shelf)", *LUNCH[2:]]


def files_of(name):
    return INPUTS / name / "domain.pddl", INPUTS / name / "problem.pddl"


@pytest.fixture
def lunch(tmp_path):
    """Writes a small typed kitchen, with some of its text replaced."""

    def write(replacements):
        paths = tmp_path / "domain.pddl", tmp_path / "problem.pddl"
        texts = [path.read_bytes() for path in files_of("no-parameters")]
        for old, new in replacements.items():
            assert any(old in text for text in texts)
            texts = [text.replace(old, new) for text in texts]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text)
        return paths

    return write


@pytest.mark.parametrize(
    ("name", "missing", "plan"),
    [
        ("costs-rewritten", "pan1", [*LUNCH[:3], "(fry egg)"]),
        ("equality-across-types", "pan1", LUNCH),
        ("loose-types", "pan1", LUNCH),
        ("no-parameters", "pan1", LUNCH),
        ("quantified-effects", "glass", ["(go mug)", "(take mug)"]),
        ("sparse-costs", "pan1", BY_THE_HALL),
        ("typed-state", "cup_1", ["(fill_cup mug_1 kitchen)"]),
    ],
)
def test_domains_as_people_write_them(name, missing, plan, tmp_path, is_translated):
    mended = repair(*files_of(name), missing)
    assert mended.plan == plan
    mended.write(tmp_path)
    assert is_translated(*FILE_NAMES[:2])


@pytest.mark.parametrize(
    "replacements",
    [
        {b"(:requirements :strips :typing)": b"", b"(:action rest": b"(:requirements) (:action r"},
        {b":typing": b":typing :fluents :durative-actions :preferences :constraints"},
        {b"(:types spot": b"(:types object food saucepan - object spot"},
        {b"saucepan - cookware": b"saucepan - cookware saucepan - food"},
        {b"(holding ?t - thing)": b"(holding ?t - (either food cookware))"},
        {b"(:init": b"(:init (not (holding pan1)) (not (fried egg)) (at egg counter)"},
        {b"(:action rest": b"(:action fry"},
        {b":precondition (and) :effect (and)": b":parameters () :precondition () :effect ()"},
        {b"(at ?t ?s))\n": b"(AT?t?s))\n"},
        {
            b"(robot-at ?b)": b"(robot-at ?b) (increase (total-cost) (way ?b))",
            b"(:init": b"(:init (= (way shelf) 2)",
        },
        {b"\n": b" ; caf\xe9 (\r\n"},
        {b"(define (domain": b"\xef\xbb\xbf(DEFINE (DOMAIN"},
        {
            b"(fried ?f - food))": b"(fried ?f - food) (ready ?p))"
            b"(:derived (ready ?p - cookware) (holding ?p))",
            b"(holding ?f) (holding ?p)": b"(holding ?f) (ready ?p)",
        },
        {
            b"(fried ?f - food))": b"(fried ?f - food)) (:functions (fuel) (total-cost))",
            b"(robot-at ?b)": b"(robot-at ?b) (increase (fuel) 1) (increase (total-cost) 0.5)",
            b"(:init": b"(:init (= (fuel) 0)",
        },
    ],
)
def test_variations_give_the_same_repair(lunch, network, replacements):
    assert repair(*lunch(replacements), "pan1", network=network).plan == LUNCH


def test_only_what_the_repair_changes_is_changed(lunch, network, tmp_path):
    domain, problem = lunch({b"\n": b" ; caf\xe9 pan1\r\n", b"(at egg": b"(AT   Egg"})
    repair(domain, problem, "pan1", network=network).write(tmp_path / "out")
    expected = problem.read_bytes()
    for old, new in [
        (b" pan1 - frying_pan", b""),
        (b" (at pan1 counter)", b""),
        (b"- saucepan", b"- frying_pan"),
    ]:
        expected = expected.replace(old, new)
    assert (tmp_path / "out" / FILE_NAMES[0]).read_bytes() == domain.read_bytes()
    assert (tmp_path / "out" / FILE_NAMES[1]).read_bytes() == expected


def test_costs_and_the_metric_stay_when_a_constant_gives_way(network):
    domain, problem = files_of("costs-rewritten")
    files = repair(domain, problem, "pan1", network=network).files
    expected = domain.read_text().replace("pan1 - frying_pan", "pan1 - saucepan")
    assert files[FILE_NAMES[0]] == expected.replace("pan1", "saucepan1")
    assert "(= (total-cost) 0)" in files[FILE_NAMES[1]]
    assert "(:metric minimize (total-cost))" in files[FILE_NAMES[1]]


def test_a_place_and_a_state_that_the_types_cannot_say_are_to_be_confirmed(is_accepted):
    mended = repair(*files_of("typed-state"), "cup_1")
    assert [(a.kind, a.facts, a.confirm) for a in mended.assumptions[1:]] == [
        ("location", ("(cup_at mug_1 kitchen)",), True),
        ("state", ("(cup_is_empty mug_1)",), True),
    ]
    assert is_accepted(*mended.files.values())


# A detour shows that the plan was read and kept, and not made anew.
DETOUR = ["(go counter shelf)", "(go shelf counter)", "(rest)", *LUNCH]
OLD = [step.strip("()").replace("saucepan1", "pan1").split() for step in DETOUR]
CALLS = [f"{action}({', '.join(names)})" if names else action for action, *names in OLD]


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"({' '.join(step)} )\r\n" for step in OLD) + "; cost = 7 (unit cost)",
        "\ufeffSolution found!\n" + "".join(f"{' '.join(step)} (1)\n" for step in OLD),
        "ff: found legal plan as follows\n\nstep"
        + "".join(f"    {n}: {' '.join(s).upper()}\n" for n, s in enumerate([*OLD, ["reach-goal"]]))
        + "time spent:    0.00 seconds instantiating 4 easy, 0 hard action templates\n"
        + "               0.00 seconds total time",
        "".join(f"{n}.001:\t({' '.join(s)})  [D:1.00; C:0.10]\n" for n, s in enumerate(OLD)),
        "".join(f"{n + 1}. ({' '.join(s)})\n" for n, s in enumerate(OLD)),
        "SequentialPlan:\n" + "".join(f"    {call}\n" for call in CALLS),
        f"SequentialPlan([{', '.join(CALLS)}])",
        "TimeTriggeredPlan:\n" + "".join(f"    {n}.0: {c} [1.0]\n" for n, c in enumerate(CALLS)),
        "STEP 0: " + " ".join(CALLS[:2]) + "\nSTEP 1: rest() " + " ".join(CALLS[3:]),
    ],
)
def test_plans_as_planners_print_them(lunch, network, tmp_path, text):
    (tmp_path / "plan").write_text(text, encoding="utf-8")
    assert repair(*lunch({}), "pan1", tmp_path / "plan", network=network).plan == DETOUR
