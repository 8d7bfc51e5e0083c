"""Reading files of facts, and merging them."""

import codecs
import gzip

import numpy as np
import pytest

from situated.common.errors import FileError, LimitError
from situated.knowledge import Pack
from situated.knowledge.compile.conceptnet import compile_facts
from situated.knowledge.pack.facts import Fact, Facts
from situated.knowledge.pack.storage import Part, write_part
from situated.knowledge.sources import archives
from situated.knowledge.sources.conceptnet import open_facts
from situated.knowledge.sources.edges import RELATIONS
from situated.knowledge.sources.reports import silently
from situated.knowledge.sources.workers import Workers

HEADER = "relation\tstart\tend\tweight\n"
CLEAN = [Fact("knife", "UsedFor", "cut", 2.5), Fact("crêpe pan", "AtLocation", "stove", 1.0)]


def read(path):
    source = open_facts(path, Workers(), silently)
    facts = [
        Fact(edges.terms[start], RELATIONS[relation], edges.terms[end], weight)
        for edges in source.batches
        for start, relation, end, weight, _ in edges.rows.tolist()
    ]
    return facts, source.report


@pytest.mark.parametrize(
    "content",
    [
        HEADER + "UsedFor\tknife\tcut\t2.5\nAtLocation\tcrêpe pan\tstove\t\n",
        'relation,start,end,weight\r\nUsedFor,knife,cut,2.5\r\n"AtLocation","crêpe pan",stove',
        "\ufeffOur kitchen\n\nStart; End; Relation; Weight\nknife; cut; used_for; 2,5\n;;;\n"
        "# a note\ncrêpe pan; stove; at location\n",
        HEADER.replace("\n", "\r") + "UsedFor\tknife\tcut\t2.5\rAtLocation\tcrêpe pan\tstove\r",
        f"{HEADER}/r/UsedFor\t/c/en/knife/n\t/c/en/cut\t2.5\n{HEADER}AtLocation\tcrêpe pan\tstove",
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_edge_lists_as_people_save_them(write, content, pack):
    facts, report = read(write("facts", pack(content.encode())))
    assert facts == CLEAN
    assert report.tally.malformed == 0


def test_malformed_rows_are_counted_with_their_lines_across_shards(write, monkeypatch):
    monkeypatch.setattr(archives, "SHARD_BYTES", 16)
    bad = ["UsedFr\ta\tb", "IsA\tpan", "IsA\ta\tb\theavy", "IsA\ta\tb\tnan", "IsA\ta\tb\t1\t1"]
    bad += ["IsA\ta\tb\t1,000", "IsA\ta\tb\t1001"]
    content = (HEADER + "UsedFor\tknife\tcut\n" + "\n".join(bad)).encode() + b"\nIsA\t\xe9\tb\n"
    facts, report = read(write("facts.tsv", content))
    assert (len(facts), report.tally.malformed) == (1, 8)
    assert report.tally.examples == [
        "line 3: 'UsedFr' is not a relation of ConceptNet",
        "line 4: a term is missing",
        "line 5: the weight 'heavy' is not a number",
    ]


def test_the_dump_keeps_english_with_weights_and_denials(write, samples):
    rows = [
        samples.assertion("UsedFor", "/c/en/pan/n/wn/artifact", "/c/en/fry/v", 22.9),
        samples.assertion("NotHasProperty", "/c/en/pan", "/c/en/soft", 0.5),
        samples.assertion("Synonym", "/c/en/pan", "/c/fr/poêle"),
        samples.assertion("IsA", "/c/enm/panne", "/c/en/pan"),
        samples.assertion("ExternalURL", "/c/en/pan", "http://example.org/c/en/pan"),
        "/a/[broken\n",
    ]
    facts, report = read(write("assertions.csv", "".join(rows)))
    assert facts == [
        Fact("pan", "UsedFor", "fry", pytest.approx(22.9)),
        Fact("pan", "HasProperty", "soft", -0.5),
    ]
    assert report.tally.skipped == {"other languages": 2, "external links": 1}
    assert report.tally.malformed == 1


def test_the_real_sample_of_the_dump(shared_data):
    path = shared_data / "conceptnet" / "assertions-sample.csv"
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    english = [row for row in rows if row[2][:6] == row[3][:6] == "/c/en/"]
    facts, report = read(path)
    assert len(facts) == len(english)
    assert report.tally.skipped.total() == len(rows) - len(english)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "is empty"),
        (b"knife,cut\n", "needs a header line"),
        (b"<mediawiki>\n", "neither ConceptNet's assertions dump"),
        (HEADER.encode(), "no English facts"),
        (b"relation,start,end,end\n", "the column end twice"),
        (codecs.BOM_UTF16_LE + HEADER.encode("utf-16-le"), "not UTF-8"),
        (gzip.compress(HEADER.encode() + b"IsA\tpan\tpot\n" * 20_000)[:-20], "cut short"),
        (gzip.compress(HEADER.encode())[:10] + b"\xff" * 50, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(write, content, complaint):
    with pytest.raises(FileError, match=rf"bad\.tsv.*{complaint}"):
        read(write("bad.tsv", content))


def test_an_endless_row_is_refused(write, monkeypatch):
    monkeypatch.setattr(archives, "MAX_RECORD_BYTES", 1000)
    with pytest.raises(LimitError, match=r"long\.tsv"):
        read(write("long.tsv", HEADER + "x" * 2000))


@pytest.fixture(scope="module")
def merged(tmp_path_factory, samples):
    folder = tmp_path_factory.mktemp("merged")
    (folder / "own.tsv").write_text(
        HEADER
        + "UsedFor\tzknife\tcutting bread\t3\nUsedFor\tZknife\tto cut your bread\t1\n"
        + "AtLocation\tknives\tzdrawer\t2\nAtLocation\tglasses\tzcase\nAtLocation\tshoes\tzrack\n"
        + "HasProperty\tzknife\tsharp\t3\nNotHasProperty\tzknife\tsharp\t1\n"
        + "CapableOf\tknife\tspreading butter on bread\t9\nAtLocation\tscissors\tzcase\n"
        + "IsA\tzknife\tzknife\nNotUsedFor\tknife\tcut\t1\nUsedFor\tbroom\tsweeping\t0.1\n"
    )
    (folder / "dump.csv").write_text(
        samples.assertion("AtLocation", "/c/en/knife/n", "/c/en/zdrawer", 1.5)
        + samples.assertion("IsA", "/c/en/pan/n/wn/animal", "/c/en/mammal_genus/n/wn/animal", 2)
        + samples.assertion("IsA", "/c/en/zwidget/n/wn/artifact", "/c/en/tool/n/wn/artifact", 2)
    )
    names = ("own.tsv", "dump.csv", "own.tsv")
    sources = [open_facts(folder / name, Workers(), silently) for name in names]
    starter = Pack.open()
    tables = compile_facts(sources, Part(starter.files["wordnet"]), starter.facts)
    write_part(folder / "facts.npz", tables)
    return Facts(Part(folder / "facts.npz"))


def weights(facts, start, relation, end):
    return [fact.weight for fact in facts.about(start) if fact[1:3] == (relation, end)]


def test_one_fact_in_any_spelling_counts_once_at_its_greatest_weight(merged):
    assert weights(merged, "zknife", "UsedFor", "cut bread") == [3]
    assert weights(merged, "knife", "AtLocation", "zdrawer") == [2]
    assert weights(merged, "knife", "CapableOf", "spread butter bread") == [9]
    sweeping = "broom", "UsedFor", "sweep"
    assert weights(merged, *sweeping) == weights(Pack.open().facts, *sweeping) != []


def test_a_plural_stays_only_if_it_is_a_thing_of_its_own(merged):
    assert weights(merged, "glasses", "AtLocation", "zcase") == [1]
    assert weights(merged, "shoe", "AtLocation", "zrack") == [1]


def test_a_denial_is_subtracted_among_equals_and_overrules_the_base(merged):
    assert weights(merged, "zknife", "HasProperty", "sharp") == [3 - 1]
    assert weights(Pack.open().facts, "knife", "UsedFor", "cut")[0] > 1
    assert weights(merged, "knife", "UsedFor", "cut") == [-1]


def test_no_self_loop_and_no_kind_of_another_sense(merged):
    assert weights(merged, "zknife", "IsA", "zknife") == []
    assert weights(merged, "pan", "IsA", "mammal genus") == []
    assert weights(merged, "zwidget", "IsA", "tool") == [2]


def test_the_base_keeps_all_its_other_facts(merged):
    starter = Pack.open().facts
    # The starter files scissors under a root, to which a query turns only if they have no facts.
    assert weights(merged, "scissors", "UsedFor", "cut") != []
    assert merged.count_about("glasses") == starter.count_about("glasses") + 1
    for at in np.random.default_rng(0).integers(len(starter.terms), size=300):
        assert set(starter.about(starter.terms[at])) <= set(merged.about(starter.terms[at]))
