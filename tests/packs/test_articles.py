"""Reading Wikipedia, choosing articles, and the ESA index."""

import bz2
import json
import math
import random
from collections import Counter

import numpy as np
import pytest

from situated.common.errors import FileError
from situated.knowledge import Pack
from situated.knowledge.compile import selection
from situated.knowledge.compile.esa import compile_esa
from situated.knowledge.pack.esa import Esa
from situated.knowledge.pack.storage import Part, write_part
from situated.knowledge.sources import archives
from situated.knowledge.sources.articles import Article, count_words, words_in
from situated.knowledge.sources.markup import prose_of
from situated.knowledge.sources.reports import silently
from situated.knowledge.sources.wikipedia import open_articles
from situated.knowledge.sources.workers import Workers


def bags(batches):
    return [
        Counter(dict(zip(batch.words.decode().split(), row.tolist(), strict=True))) + Counter()
        for batch in batches
        for row in batch.counts.toarray()
    ]


def read(path):
    source = open_articles(path, Workers(), silently)
    return bags(source.batches), source.report.tally


def index_of(articles, folder):
    path = folder / "articles.jsonl"
    path.write_text("\n".join(json.dumps({"title": t, "text": text}) for t, text in articles))
    starter = Pack.open()
    source = open_articles(path, Workers(), silently)
    write_part(folder / "esa.npz", compile_esa([source], Part(starter.files["wordnet"]), silently))
    return Esa(Part(folder / "esa.npz"), starter.wordnet)


def as_multistream(parts):
    return b"".join(map(bz2.compress, parts))


def in_unaligned_streams(parts):
    whole = b"".join(parts)
    return as_multistream(whole[at : at + 97] for at in range(0, len(whole), 97))


@pytest.mark.parametrize("schema", ["0.10", "0.11"])
@pytest.mark.parametrize(
    "pack",
    [b"".join, as_multistream, in_unaligned_streams, lambda parts: bz2.compress(b"".join(parts))],
)
def test_only_articles_are_read_from_a_dump(write, samples, monkeypatch, schema, pack):
    monkeypatch.setattr(archives, "SHARD_BYTES", 150)
    monkeypatch.setattr(archives, "_PACKED_BYTES", 150)
    pages = [
        samples.page("Skillet", "#REDIRECT [[Pan]]", extra='<redirect title="Pan" />'),
        samples.page("Frypan", "#redirect [[Pan]]"),
        samples.page("Blank", None),
        samples.page("Pan", "A '''pan''' fries [[egg]]s."),
        samples.page("Talk:Pan", "Some chatter.", namespace=1),
        "  <page><title>Broken</titel></page>\n",
        samples.page("Pot", "It boils water."),
    ]
    articles, tally = read(write("dump", pack(samples.dump(pages, schema))))
    assert articles == [{"pan": 2, "fries": 1, "eggs": 1}, {"pot": 1, "boils": 1, "water": 1}]
    assert tally.skipped == {"redirects": 2, "empty": 1, "other namespaces": 1}
    assert tally.malformed == 1


def test_markup_leaves_only_prose():
    wikitext = (
        "{{Infobox|a={{b|{{c|{{d|{{e|hidden}}}}}}}}}}A ''[[sauté pan|pan]]''<ref name=x>{{cite|"
        "title=hidden}} hidden</ref> holds<ref name=y /> [[oil]]&nbsp;<small>well</small>.<!-- hid"
        " -->\n== Uses ==\n* [http://example.org/hidden Frying]\n{| class=hidden\n|hidden\n|}\n"
        "[[File:Pan.jpg|thumb|A [[hidden]] pan]][[Category:Hidden]] https://example.org/hidden"
    )
    assert words_in(prose_of(wikitext)) == b"a pan holds oil well uses frying".split()


def test_words_lose_accents_and_part_at_dashes():
    assert words_in("Sauté—it\u2019s CRÊPE-like") == b"saute it s crepe like".split()


def test_the_real_sample_dump(shared_data):
    articles, tally = read(shared_data / "wikipedia" / "enwiki-table-markup.xml.bz2")
    assert (len(articles), tally.malformed) == (5, 0)
    assert not {"wikitable", "colspan", "bgcolor", "nbsp"} & set(sum(articles, Counter()))


def test_a_folder_of_json_lines(tmp_path):
    (tmp_path / "AA").mkdir()
    (tmp_path / "AA" / "wiki_00").write_text('{"title": "Pan", "text": "Fries."}\n{"title": \n[]')
    (tmp_path / "AA" / "wiki_01").write_text('{"title": "Skillet", "text": ""}\n{"text": 3}\n')
    articles, tally = read(tmp_path)
    assert articles == [{"pan": 1, "fries": 1}]
    assert (tally.malformed, tally.skipped) == (3, {"empty": 1})


def test_a_bad_dump_is_named(write, samples):
    parts = samples.dump([samples.page("Pan", "It fries."), samples.page("Pot", "It boils.")])
    streams = [bz2.compress(part) for part in parts]
    flipped = streams[2][:30] + b"\xff\xff" + streams[2][32:]
    cases = [
        (b"".join(streams)[:-9], "cut short"),
        (b"".join(streams[:-1]), "cut short"),
        (b"".join(parts)[:-40], "cut short"),
        (b"".join([*streams[:2], flipped, streams[3]]), "damaged|cut short"),
        (b"".join(samples.dump([samples.page("Pan", "#REDIRECT [[Pot]]")])), "no articles: 1 skip"),
        (b"".join(samples.dump([samples.page("Topf", "Kocht.")], language="de")), "wiki in 'de'"),
        (b"relation\tstart\tend\n", "neither a MediaWiki XML dump"),
    ]
    for content, complaint in cases:
        with pytest.raises(FileError, match=rf"bad\.xml.*({complaint})"):
            read(write("bad.xml", content))


def test_relatedness_is_the_cosine_of_sublinear_tf_idf(tmp_path):
    texts = ["zorb zorbs zorb quux", "zorb blick blick blick frell", "quux blick", "snarf"]
    esa = index_of([("", text) for text in [*texts, texts[0]]], tmp_path)
    assert esa.article_count == len(Pack.open().wordnet) + len(texts)

    counts = [Counter(text.replace("zorbs", "zorb").split()) for text in texts]
    rarity = {
        word: math.log((1 + esa.article_count) / sum(word in bag for bag in counts))
        for word in ("zorb", "quux", "blick", "frell", "snarf")
    }
    rows = [{w: (1 + math.log(n)) * rarity[w] for w, n in bag.items()} for bag in counts]

    def vector(word):
        weights = np.array([row.get(word, 0) / math.hypot(*row.values()) ** 0.5 for row in rows])
        return weights / np.linalg.norm(weights)

    phrase = vector("zorb") + vector("blick")
    expected = phrase @ vector("quux") / np.linalg.norm(phrase)
    assert esa.relatedness("zorb blick", "quux") == pytest.approx(expected, abs=0.01)
    assert esa.relatedness("quux", "zorb blick") == pytest.approx(expected, abs=0.01)
    assert esa.relatedness("zorbs", "quux") == pytest.approx(vector("zorb") @ vector("quux"), 0.02)
    assert esa.relatedness("zorb", "zorb") == pytest.approx(1)
    assert esa.relatedness("zorb", "snarf") == esa.relatedness("zorb", "xyzzyx") == 0
    assert esa.relatedness("broom", "sweeping") > 0  # From WordNet's definitions.


def test_low_rank_relates_words_that_share_only_their_company(tmp_path):
    draw = random.Random(0)
    topics = [[f"z{topic}{a}{b}k" for a in "bcdfgh" for b in "mnpq"] for topic in "xw"]
    names = [("zorb", 0), ("quux", 0), ("blick", 1)]
    articles = [
        (name, " ".join(draw.choices(topics[topic], k=50))) for name, topic in names * 400
    ] + [("frell", "A stub.")]
    esa = index_of(articles, tmp_path)
    assert esa.relatedness("zorb", "quux") > 0.01 > esa.relatedness("zorb", "blick")
    assert esa.relatedness("frell", "frell") == 0


@pytest.mark.parametrize("per_batch", [1, 4, 100])
def test_past_the_budget_the_most_useful_articles_stay(monkeypatch, per_batch):
    monkeypatch.setattr(selection, "MOST_WORD_COUNTS", 6)
    articles = [
        *(Article(f"Zed Quux{letter}", "Born Here " * 200) for letter in "abcdefgh"),
        Article("Zorb", "zorb filler " * 90),
        Article("Mop", "mop filler " * 30),
        Article("Mop", "mop filler " * 30),
        Article("Blick", "blick filler " * 40),
        Article("Frell", "frell filler " * 30),
        Article("Pan", "pan stub"),
    ]
    batches = (count_words(articles[at : at + per_batch]) for at in range(0, 14, per_batch))
    kept = bags(selection.select_articles(batches, Pack.open().wordnet))
    assert [bag.most_common(1)[0][0] for bag in kept] == ["zorb", "mop", "blick"]
