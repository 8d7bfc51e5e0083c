"""Large inputs for `packs_scale.py`, generated from the real samples."""

import bz2
import gzip
import json
import re
import string
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from situated.knowledge import Pack

REAL_ROWS = 34_074_917
_BLOCK_ROWS = 100_000
_DISTINCT_FOREIGN_BLOCKS = 3
# The real dump's English edges in thousands, and about as many distinct terms as it has.
_ENGLISH_MIX = {
    "RelatedTo": 1704,
    "FormOf": 379,
    "DerivedFrom": 325,
    "HasContext": 233,
    "IsA": 230,
    "Synonym": 222,
    "UsedFor": 40,
    "AtLocation": 28,
    "HasSubevent": 25,
    "CapableOf": 23,
    "HasProperty": 8,
    "NotCapableOf": 1,
}
_ENGLISH_TERMS = 1_500_000
_ENDINGS = ("s", "ing", "ed", "ly", "ness", "er", "ers", "ish", "ism", "isms", "less", "like")
_PAGE = re.compile(rb"  <page>.*?</page>\n", re.DOTALL)
_PAGES_PER_STREAM = 100


def write_assertions(path: Path, sample: Path, rows: int) -> None:
    """A tenth of the rows are English and distinct. The rest are drawn from the real sample."""
    random = np.random.default_rng(0)
    lines = [line.split("\t") for line in sample.read_text("utf-8").splitlines()]
    is_english = [
        cells[2].startswith("/c/en/") and cells[3].startswith("/c/en/") for cells in lines
    ]
    details = [cells[4] for cells, english in zip(lines, is_english, strict=True) if english]
    foreign = ["\t".join(c) for c, english in zip(lines, is_english, strict=True) if not english]
    # These rows are skipped whatever they say, so a few compressed blocks of them can be reused.
    fillers = [
        _packed(foreign[at] for at in random.integers(len(foreign), size=9 * _BLOCK_ROWS // 10))
        for _ in range(_DISTINCT_FOREIGN_BLOCKS)
    ]
    terms = _terms(round(_ENGLISH_TERMS * rows / REAL_ROWS), random)
    shares = np.array(list(_ENGLISH_MIX.values())) / sum(_ENGLISH_MIX.values())

    def english(count: int) -> Iterator[str]:
        relations = random.choice(list(_ENGLISH_MIX), count, p=shares)
        starts = random.integers(len(terms), size=count)
        ends = (len(terms) * random.random(count) ** 4).astype(int)  # A few ends are very common.
        tags = random.choice(["", "", "/n", "/n/wikt/en_1", "/v", "/n/wn/artifact"], count)
        for row, (name, a, b, tag) in enumerate(zip(relations, starts, ends, tags, strict=True)):
            relation, start, end = f"/r/{name}", f"/c/en/{terms[a]}{tag}", f"/c/en/{terms[b]}"
            uri = f"/a/[{relation}/,{start}/,{end}/]"
            yield "\t".join([uri, relation, start, end, details[row % len(details)]])

    with open(path, "wb") as stream:
        for block in range(-(-rows // _BLOCK_ROWS)):
            stream.write(fillers[block % len(fillers)] + _packed(english(_BLOCK_ROWS // 10)))


def _packed(lines: Iterator[str]) -> bytes:
    return gzip.compress("".join(f"{line}\n" for line in lines).encode(), compresslevel=4)


def _terms(count: int, random: np.random.Generator) -> list[str]:
    """Real lemmas, and derived words and phrases made from them."""
    lemmas = [name.replace(" ", "_") for name in Pack.open().wordnet.lemmas if "/" not in name]
    words = [lemma for lemma in lemmas if lemma.isalpha()]
    real = [lemmas[at] for at in random.permutation(len(lemmas))[: count // 10]]
    picks = random.integers(len(words), size=(count - len(real), 2)).tolist()
    return real + [
        words[a] + _ENDINGS[b % len(_ENDINGS)] if at % 2 else f"{words[a]}_{words[b]}"
        for at, (a, b) in enumerate(picks)
    ]


def _cipher(copy: int) -> dict[int, int]:
    """Swaps the rarer letters, so that each copy brings new words, as more articles would."""
    rare = "bfgjkpqvwxyz"
    return str.maketrans(rare, rare[copy % len(rare) :] + rare[: copy % len(rare)])


def _mark(copy: int) -> str:
    return "".join(string.ascii_lowercase[int(digit)] for digit in f"{copy:03}")


def write_article_copies(
    folder: Path, samples: list[Path], copies: int, share: float
) -> list[Path]:
    """Files of JSON Lines, each with a `share` of the samples' articles, made distinct."""
    lines = [line for path in samples for line in bz2.decompress(path.read_bytes()).splitlines()]
    articles = [json.loads(line) for line in lines[:: round(1 / share)]]
    paths = [folder / f"articles-{copy}.jsonl" for copy in range(copies)]
    for copy, path in enumerate(paths):
        cipher = _cipher(copy)
        with open(path, "w") as stream:
            for article in articles:
                title, text = (article[key].translate(cipher) for key in ("title", "text"))
                print(json.dumps({"title": title, "text": f"{_mark(copy)} {text}"}), file=stream)
    return paths


def write_multistream(path: Path, sample: Path, copies: int) -> None:
    """The sample dump's pages several times over, under new titles, in streams of 100."""
    dump = bz2.decompress(sample.read_bytes())
    pages = [
        page.replace(b"<title>", f"<title>{_mark(copy)} ".encode())
        for copy in range(copies)
        for page in _PAGE.findall(dump)
    ]
    bodies = (pages[at : at + _PAGES_PER_STREAM] for at in range(0, len(pages), _PAGES_PER_STREAM))
    streams = [dump[: dump.index(b"  <page>")], *map(b"".join, bodies), b"</mediawiki>\n"]
    path.write_bytes(b"".join(map(bz2.compress, streams)))
