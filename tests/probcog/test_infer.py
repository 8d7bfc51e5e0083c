"""`situated infer` on small models, against arithmetic and sums over every world."""

import gzip
import math
from itertools import product
from pathlib import Path

import pytest

KITCHEN = ("infer", "kitchen.blnd", "--evidence", "kitchen.blogdb")
HOLDS = {
    ("Milk", "Large"): 0.6,
    ("Milk", "Small"): 0.1,
    ("Tea", "Large"): 0.2,
    ("Tea", "Small"): 0.5,
}

pytestmark = pytest.mark.usefixtures("models")


def cup_worlds(name, holds):
    def chance(is_true, probability):
        return probability if is_true else 1 - probability

    for size, milk, tea, dirty, shelf in product(
        ["Large", "Small"], [0, 1], [0, 1], [0, 1], ["Top", "Low", None]
    ):
        weight = chance(size == "Large", 0.3) * (0.4 * 0.6 if shelf else 0.6 * 0.6)
        for drink, has in (("Milk", milk), ("Tea", tea)):
            weight *= 0 if holds[drink, size] is None else chance(has, holds[drink, size])
        weight *= chance(dirty, 1 - math.prod(0.2 if has else 0.95 for has in (milk, tea)))
        yield weight, {
            f"size({name})": size,
            f"holds({name},Milk)": str(bool(milk)),
            f"holds({name},Tea)": str(bool(tea)),
            f"dirty({name})": str(bool(dirty)),
            **{f"on({name},{s})": str(s == shelf) for s in ("Top", "Low")},
        }  # fmt: skip


def kitchen_truth(holds=HOLDS, is_allowed=lambda world: True):
    worlds = []
    for (first, red), (second, blue) in product(
        cup_worlds("Red", holds), cup_worlds("Blue", holds)
    ):
        world = red | blue
        for shelf in ("Top", "Low"):
            pairs = [(world[f"on({c},{shelf})"], world[f"dirty({c})"]) for c in ("Red", "Blue")]
            world[f"untidy({shelf})"] = str(("True", "True") in pairs)
        seen = world["size(Red)"], world["holds(Blue,Milk)"], world["untidy(Top)"]
        if seen == ("Large", "False", "True") and is_allowed(world):
            worlds.append((first * second, world))
    total = sum(weight for weight, _ in worlds)
    return worlds, total


def assert_marginals(marginals, truth, tolerance=1e-12):
    worlds, total = truth
    assert marginals.keys() == worlds[0][1].keys()
    for atom, row in marginals.items():
        for value, probability in row.items():
            expected = sum(weight for weight, world in worlds if world[atom] == value) / total
            assert probability == pytest.approx(expected, abs=tolerance), atom


@pytest.mark.parametrize(("method", "tolerance"), [("exact", 1e-12), ("lw", 0.02), ("gibbs", 0.02)])
def test_every_method_gives_the_sum_over_worlds(run, method, tolerance):
    found = run(*KITCHEN, "--method", method)
    assert found["method"] == method
    assert_marginals(found["marginals"], kitchen_truth(), tolerance)


def test_an_all_zero_row_forbids_its_parents_values(run, models, refusal):
    models("kitchen.xml", "0.2 0.8  0.5 0.5", "0.2 0.8  0 0")
    assert_marginals(run(*KITCHEN)["marginals"], kitchen_truth(HOLDS | {("Tea", "Small"): None}))
    assert "all-zero rows of the fragment holds(c,Tea)" in refusal(
        *KITCHEN, "--given", "size(Blue)=Small"
    )


@pytest.mark.parametrize("text", ["size(c,z) ^ size(c2,z) => c=c2.", "size(Blue) != large."])
def test_constraints_can_be_about_values(run, models, text):
    models("kitchen.blnl", "// A cup", f"{text} // A cup")
    truth = kitchen_truth(is_allowed=lambda world: world["size(Blue)"] == "Small")
    assert_marginals(run(*KITCHEN)["marginals"], truth)


def test_a_query_and_a_choice_of_functions(run):
    worlds, _ = kitchen_truth()
    given = [(weight, world) for weight, world in worlds if world["dirty(Red)"] == "False"]
    both = [p for p, w in given if (w["size(Blue)"], w["holds(Blue,Tea)"]) == ("Small", "True")]
    (answer,) = run(*KITCHEN, "-q", "P(size(Blue)=small, holds(Blue,Tea) | !dirty(Red))")["answers"]
    assert answer["probability"] == pytest.approx(sum(both) / sum(p for p, _ in given))
    assert list(run(*KITCHEN, "--only", "dirty")["marginals"]) == ["dirty(Blue)", "dirty(Red)"]


def test_a_closed_world_makes_unlisted_atoms_false(run):
    found = run(*KITCHEN, "--closed-world", "on", "--given", "on(Red,Top)")["marginals"]
    assert (found["on(Blue,Top)"]["True"], found["dirty(Red)"]["True"]) == (0, 1)


def test_pmml_with_decisions_and_preconditions(run):
    found = run("infer", "door.blnd", "--given", "step = {0..2} next(0,1) next(1,2)")["marginals"]
    second = 0.2 * 0.9 + 0.8 * 0.3
    assert [found[f"open({t})"]["True"] for t in range(3)] == pytest.approx(
        [0.2, second, second * 0.9 + (1 - second) * 0.3]
    )


def test_files_as_windows_saves_them(run):
    clean = run(*KITCHEN)
    for path in Path().glob("kitchen.*"):
        text = path.read_text().replace("= True", "= TRUE").replace("random", "Random")
        path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert run(*KITCHEN) == clean


@pytest.mark.parametrize("name", ["lawn.bif", "lawn.bif.gz"])
def test_a_plain_network_is_read_by_its_labels(run, name):
    Path("lawn.bif.gz").write_bytes(gzip.compress(Path("lawn.bif").read_bytes()))
    rainy, sunny = 0.2 * 0.9, 0.8 * (0.5 * 0 + 0.3 * 0.4 + 0.2 * 0.9)
    found = run("infer", name, "--given", "table=wet")["marginals"]
    assert found["Rain"]["True"] == pytest.approx(rainy / (rainy + sunny))
    assert found["table"] == {"wet": 1, "dry": 0}
    (answer,) = run("infer", name, "-q", 'P(Sprinkler-1=">=high" | !Rain)')["answers"]
    assert answer["probability"] == pytest.approx(0.2)


def test_a_plain_network_takes_constraints(run):
    Path("lawn.blnl").write_text("Rain() => Sprinkler-1 = off.")
    found = run("infer", "lawn.bif", "--constraints", "lawn.blnl", "--only", "Rain")["marginals"]
    assert found["Rain"]["True"] == pytest.approx(0.2 * 0.8 / (0.2 * 0.8 + 0.8))


BOMB = '<!DOCTYPE BIF [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><BIF '
OUTSIDE = '<!DOCTYPE BIF [<!ENTITY a SYSTEM "kitchen.blnl">]><BIF '


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("blnd", "dirty(cup)", "dirty(cup", "kitchen.blnd, line 11, column 25"),
        ("blnl", "=> s", "=> => s", "kitchen.blnl, line 2, column 23"),
        ("blogdb", "size(Red) = ", "size(Red) = = ", "kitchen.blogdb, line 2, column 13"),
        ("xml", "</NAME>", "</NAM>", "kitchen.xml, line 4, column 16"),
        ("blnd", "type cup", "prolog next(X,Y) :- Y is X+1.\ntype cup", "line 5: Prolog rules"),
        ("blnd", "noisy-or", "sum", "unknown combining rule 'sum'"),
        ("blnd", "combining-rule dirty noisy-or;", "", "give dirty a combining rule"),
        ("blnd", "fragments kitchen.xml;", "", "--fragments"),
        ("blnd", "kitchen.xml", "gone.xml", "cannot read gone.xml"),
        ("blnd", "Small, Large", "Small, Huge", "has the states Large, Small"),
        ("blnd", "random Boolean dirty(cup);", "", "kitchen.xml, line 16: the function dirty"),
        ("blnl", "on(c,s) ^", "wet(c) ^", "kitchen.blnl: the function wet"),
        ("blnl", "on(c,s) ^", "on(s,c) ^", "has both the types"),
        ("blnl", "// A", "!dirty(c). // A", "the constraint !dirty(c)"),
        ("blnl", "// A", "!" * 300 + "dirty(c). // A", "levels of nesting"),
        ("blogdb", "untidy(Top)", "untidy(Red)", "Red has the type cup"),
        ("blogdb", "Blue, Milk", "Blue, Wine", "Wine in holds(Blue,Wine) is not a declared drink"),
        ("blogdb", "= Large", "= Tiny", "one of the values of size"),
        ("blogdb", "Top, Low", "Top, 1..5000", "too many ground fragments"),
        ("blogdb", "Top, Low", "1..999999999999", "too many entities"),
        ("xml", "0.3 0.7", "0.3 0.6", "line 12: the probabilities of size(c) sum to 0.9"),
        ("xml", "0.3 0.7", "0.3 0.3 0.4", "has 3 numbers"),
        ("xml", "0.3 0.7", "nan 0.7", "numbers from 0 to 1"),
        ("xml", "0.3 0.7", "half half", "no number"),
        ("xml", "<GIVEN>d<", "<GIVEN>e<", "no variable 'e'"),
        ("xml", "<TABLE>0.3", "<GIVEN>dirty(c)|d</GIVEN><TABLE>1 0 0.3", "cycle: "),
        ("xml", "<BIF ", BOMB, "XML entities are not expanded"),
        ("xml", "<BIF ", OUTSIDE, "XML entities are not expanded"),
        ("xml", "<NETWORK>", "<a>" * 200, "levels of nesting"),
    ],
)
def test_a_fault_is_named(models, refusal, name, old, new, message):
    models(f"kitchen.{name}", old, new)
    assert message in refusal(*KITCHEN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.2, 0.8;", "0.2, 0.8", "lawn.bif, line 5, column 39"),
        ("default 0.9, 0.1;", "", "table has no row for (off, True)"),
        ("(low, False)", "(False, low)", "are not states of (Sprinkler-1, Rain)"),
        ("0.4, 0.6", "0.4", "needs 2 numbers on line 8"),
        ("probability ( Rain ) { table 0.2, 0.8; }", "", "Rain has no table"),
    ],
)
def test_a_fault_in_bif_is_named(models, refusal, old, new, message):
    models("lawn.bif", old, new)
    assert message in refusal("infer", "lawn.bif")


def test_an_unsatisfiable_constraint_is_named_whatever_the_query(models, refusal):
    models("kitchen.blnl", "// A", "on(c,Top) v on(c,Low). on(c,Top) <=> on(c,Low). // A")
    message = refusal("infer", "kitchen.blnd", "-q", "P(size(Red)=Small)")
    assert "no possible world satisfies" in message and "on(c,Top) <=> on(c,Low)" in message
