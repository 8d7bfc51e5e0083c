"""Every shipped row passes the checks, and every check can fail."""

import pytest

from situated.knowledge import Pack
from situated.knowledge.catalogue import SHIPPED, Catalogue
from situated.knowledge.catalogue.checks import faults_of
from situated.knowledge.pack.sense_checks import sense_faults

WORDNET = Pack.open().wordnet
THINGS = "names | kind | sense | materials | cm | g | properties | hazards | made for"
USES = "names | broader | role | needs | involves"
SOUND_THINGS = ["tool | | tool.n.01 | | | | | |", "awl | tool | | steel | 12 | 40 | | | pierce"]


def test_every_shipped_row_is_sound():
    assert faults_of(Catalogue.shipped()) == []


def test_every_shipped_sense_is_wordnets_and_has_one_owner():
    assert sense_faults(Catalogue.shipped(), WORDNET) == []


def faults_with(folder, things=(), uses=()):
    for name in ("properties.txt", "materials.txt", "exposures.txt"):
        (folder / name).write_bytes((SHIPPED / name).read_bytes())
    tables = {
        "things": [THINGS, *SOUND_THINGS, *things],
        "uses": [USES, "pierce | | tool | |", *uses],
    }
    for name, lines in tables.items():
        (folder / name).mkdir()
        (folder / name / "few.txt").write_text("\n".join(lines))
    catalogue = Catalogue([folder])
    return faults_of(catalogue) + sense_faults(catalogue, WORDNET)


def test_a_small_sound_catalogue_has_no_fault(tmp_path):
    assert faults_with(tmp_path) == []


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("pin | gizmo | | steel | 3 | 1 | | |", "'gizmo' is not a declared thing"),
        ("pin | tool | | mithril | 3 | 1 | | |", "'mithril' is not a declared material"),
        ("pin | tool | | steel | 3 | 1 | snazzy | |", "'snazzy' is not a declared property"),
        ("pin | tool | | steel | 3 | 1 | | | fly", "'fly' is not a declared use"),
        ("pin, awl | tool | | steel | 3 | 1 | | |", "'awl' also names the thing"),
        ("pin | pin | | steel | 3 | 1 | | |", "a kind of itself"),
        ("pin | | | steel | 3 | 1 | | |", "needs a kind"),
        ("pin | tool | | steel | 3 | | | |", "needs a mass"),
        ("pin | tool | | steel | 3 | 9000 | | |", "absurd"),
        ("pin | tool | | steel | -3 | 1 | | |", "not a positive number"),
        ("pin | tool | | steel .5 | 3 | 1 | | |", "must sum to 1"),
        ("pin | tool | | steel | 3 | 1 | edible | toxic |", "both edible and toxic"),
        ("pin | tool | | steel | 3 | 1 | microwave safe | |", "may be metal"),
        ("pin | tool | | steel | 3 | 1", "6 cells for 9 columns"),
        ("pin | tool | pin.n.99 | steel | 3 | 1 | | |", "WordNet has no sense"),
        ("pin | tool | skillet.n.01 | steel | 3 | 1 | | |", "frying_pan.n.01"),
        ("pin | tool | tool.n.01 | steel | 3 | 1 | | |", "is the sense of 'tool'"),
    ],
)
def test_a_faulty_thing_is_found_with_its_line(tmp_path, row, fault):
    assert any("few.txt, line 4" in f and fault in f for f in faults_with(tmp_path, things=[row]))


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("poke | | tool | |", "nothing has the use"),
        ("poke | poke | tool | |", "a case of itself"),
        ("poke | | gadget | |", "the role must be"),
        ("poke | | tool | rigid | critical", "cannot be improvised"),
    ],
)
def test_a_faulty_use_is_found_with_its_line(tmp_path, row, fault):
    assert any("few.txt, line 3" in f and fault in f for f in faults_with(tmp_path, uses=[row]))
