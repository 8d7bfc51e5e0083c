"""A seed list gives the clean list's seeds, or a message that names the line."""

import pytest

from situated.bln import SituatedError, read_seeds

SEEDS = ["frying pan", "socks", "mug"]


def read(folder, text, name="seeds.txt"):
    (folder / name).write_bytes(text.encode())
    return read_seeds(folder / name)


@pytest.mark.parametrize("name", ["seeds.txt", "seeds.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "\ufefffrying pan\r\n\r\nsocks  \r\nmug",
        "frying\xa0pan; socks\tmug,,\n",
        '"frying pan", "socks", and mug  # and, no more\n',
        "1. frying pan\n2) socks\n(3) mug\n",
        "0: frying pan\n1: socks\n2: mug\n",
        "0 frying pan\n1 socks\n2 mug\n",
        "1,frying pan\n2,socks\n3,mug\n",
        "- frying pan\n* socks\n• mug\n",
        "- [x] frying pan\n- [ ] socks\n- [ ] mug\n",
        "Kitchen:\nfrying pan\n\nBedroom:\nsocks\nmug\n",
        "My home\n=======\nfrying pan\nsocks\nmug\n",
        "```\nfrying pan\nsocks\nmug\n```\n",
        "frying pan,2\nsocks,12\nmug,1\nTotal,15\n",
        "frying pan;0,5\nsocks;12\nmug;1\n",
        "2x frying pan\n12 socks\nmug (3)\n",
        "frying pan x2\nsocks: 12\nmug - 3\n",
        "Our home\n\nItem Name;Qty\nfrying pan;2\nsocks;12\nmug;1\nTotal;15\n",
        "Objects,,\n#,name,count\n1,frying pan,2\n2,socks,12\n3,mug,1\n",
        "| Object | Room |\n|---|---|\n| frying pan | kitchen |\n| socks | bed |\n| mug | |\n",
        "seeds:\n  - frying pan\n  - socks\n  - mug\n",
    ],
)
def test_only_the_seeds_are_read(tmp_path, text, name):
    assert read(tmp_path, text, name) == SEEDS


@pytest.mark.parametrize("heading", ["object", "Seeds", "Our home\n\nSEED", "name"])
def test_a_spreadsheet_of_one_column_may_have_a_heading(tmp_path, heading):
    assert read(tmp_path, "\n".join([heading, *SEEDS]), "seeds.csv") == SEEDS


@pytest.mark.parametrize("name", ["seeds.txt", "seeds.csv"])
@pytest.mark.parametrize(
    "words",
    [
        ["shovel", "seeds", "rake"],
        ["sesame seeds", "9 volt battery", "3d printer", "7 up", "t-shirt", "iron.n.04"],
        ["Frying_pan", "sock", "object.n.01"],
    ],
)
def test_seeds_that_resemble_headings_or_counts_are_kept(tmp_path, words, name):
    assert read(tmp_path, "\n".join(words), name) == words
    assert read(tmp_path, ", ".join(words), name) == words


def test_a_row_is_not_taken_for_the_header(tmp_path):
    assert read(tmp_path, "item,count\nrake,1\nseeds,3\nhose,1\n") == ["rake", "seeds", "hose"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("object\nsock\n", "line 1: 'object' may be a heading or a seed"),
        ("seeds, rake\nhose, spade\n", "line 1: 'seeds' may be a heading or a seed"),
        ("sock\nname\nmug\n", "line 2: 'name' may be a heading or a seed"),
        ("Kitchen objects\npan\nmug\n", "line 1: 'Kitchen objects' looks like a title"),
        ("Kitchen\n\nPan\nMug\n", "line 1: 'Kitchen' looks like a title"),
        ("Kitchen\npan\n\nBedroom\nsock\n", "line 1: 'Kitchen' looks like a title"),
        ("- pan\nbedroom\n- sock\n", "line 2: 'bedroom' looks like a title"),
        ("Utensil,Amount\npan,2\nmug,3\n", "line 1: this looks like a table"),
        ("pan,kitchen\nmug,kitchen\n", "line 1: this looks like a table"),
        ("pan\nmouse (computer)\n", r"line 2: 'mouse \(computer\)' is not just a name"),
        ("Kitchen: pan, mug\n", "line 1: 'Kitchen: pan' is not just a name"),
        ("pan mug sock broom mop\n", "Put commas between names"),
        ("# nothing\n", "holds no seed words"),
    ],
)
def test_what_may_not_be_a_seed_is_refused(tmp_path, text, message):
    with pytest.raises(SituatedError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_refused(tmp_path, encoding):
    (tmp_path / "seeds.txt").write_text("pan\n" + "sauté pan" * (encoding == "cp1252"), encoding)
    with pytest.raises(SituatedError, match="save it as UTF-8"):
        read_seeds(tmp_path / "seeds.txt")
