"""Files of baskets, as people save them."""

import random

import numpy as np
import pytest

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.tables import baskets, short_words
from textfs_cli.ingest.tables.baskets import read_baskets

SHOPPING = [["milk", "bread"], ["milk"], ["bread", "egg", "milk"]]


def listed(found):
    rows = np.split(found.items, found.sizes.cumsum()[:-1])
    return [[found.names[item] for item in row] for row in rows]


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return listed(read_baskets(tmp_path / name))

    return read


def test_short_words_agree_with_splitting_the_text(monkeypatch):
    monkeypatch.setattr(short_words, "_PIECE_BYTES", 40)
    for seed in range(100):
        rng = random.Random(seed)
        words = [
            "".join(rng.choices("007a~!", k=rng.randint(1, 8 + seed % 2))) for _ in range(rng.randint(1, 60))
        ]
        text = "".join(rng.choice([" ", " ", "\t", " \n", "\r\n\n ", "\r"]) + word for word in words * 2)[
            seed % 3 :
        ]
        found = short_words.read_short_words(text.encode())
        if max(map(len, words)) > 8:
            assert found is None
        else:
            assert listed(found) == [line.split() for line in text.splitlines() if line.strip()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.dat", "milk bread \r\n\r\nmilk\r\nbread\tegg  milk"),
        ("a.dat", "\ufeffmilk\u3000bread\nmilk\n\ufeffbread egg milk\n\x1a"),
        ("a.dat", "milk bread\nmilk\nbread egg milk\n".encode("utf-16")),
        ("a.dat", "milk, bread\nmilk\nbread, egg, milk\n"),
        ("a.csv", "milk,bread,\nmilk,,\n,,\nbread,egg,milk\n"),
        ("a.csv", "milk;bread\nmilk\nbread;egg;milk\n"),
        ("a.csv", "milk，bread\nmilk\nbread，egg，milk\n"),
        ("a.csv", '"milk,bread"\nmilk\n"bread,egg,milk"\n'),
        ("a.tsv", "milk\tbread\nmilk\nbread\tegg\tmilk\n"),
        ("a.csv", "Shopping,,\nItem 1,Item 2,Item 3\nmilk,bread,\nmilk,,\nbread,egg,milk\n"),
        ("a.csv", ",0,1,2\n0,milk,bread,\n1,milk,,\n2,bread,egg,milk\n"),
        ("a.csv", 'TID,items\nT1,"milk,bread"\nT2,milk\nT3,"bread,egg,milk"\n'),
        ("a.csv", "订单号,商品\n1,milk\n2,milk\n1,bread\n3,bread\n3,egg\n3,milk\n"),
        ("a.csv", "milk,bread,egg\n1,1,0\n1,0,0\n1,1,1\n"),
        ("a.csv", ",milk,bread,egg\n0,True,True,False\n1,True,False,False\n2,True,True,True\n"),
    ],
)
def test_layouts(read, name, content):
    assert list(map(sorted, read(name, content))) == list(map(sorted, SHOPPING))


@pytest.mark.parametrize(
    "rows",
    [
        [["I1", "I2", "I3"], ["I4", "I7"]],
        [["1", "2", "3"], ["2", "5"]],
        [["a", "b"], ["y"], ["n"]],
        [["007", "7", "nan"], ["whole milk", "小麦"]],
    ],
)
def test_a_first_basket_is_no_header(read, rows):
    assert read("a.csv", "\n".join(map(",".join, rows))) == rows


def test_an_accent_is_one_however_it_is_saved(read):
    assert read("a.csv", "caf\xe9,tea\ncafe\u0301,tea\n") == [["caf\xe9", "tea"]] * 2


def test_tables_of_plain_codes_agree_with_the_table_reader(read, monkeypatch):
    monkeypatch.setattr(baskets, "_HEAD_LINES", 6)
    for seed in range(200):
        rng = random.Random(seed)
        cells = rng.choice([["0", "1"], ["", "7", "007", "I1", "I2", "a.b", "longer-code"], ["1", "2", "35"]])
        rows = [rng.choice([["TID", "item"], ["item1", "item2"], ["a", "b"], ["1", "2"]])]
        rows += [
            ["1", *rng.choices(cells, k=rng.randint(seed % 2, 1 + seed % 3))]
            for _ in range(rng.randint(1, 20))
        ]
        text = rng.choice(["\n", "\r\n", "\n\n"]).join(map(rng.choice(",;\t").join, rows))
        with monkeypatch.context() as slow:
            slow.setattr(baskets, "_is_bare", lambda data: False)
            expected = read("a.csv", text)
        assert read("a.csv", text) == expected


def test_rare_separators_still_separate(read):
    assert read("a.csv", "cell\n" * 93 + "soil;rain\n" * 7) == [["cell"]] * 93 + [["soil", "rain"]] * 7


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.dat", "", "no baskets"),
        ("a.csv", " \n,,\n", "no baskets"),
        ("a.dat", b"\x1f\x8b\x08\0\0\0", "not readable"),
        ("a.csv", 'a,"b\nc,d\n', "line 1"),
        ("a.csv", "label,items,size,count,support\n", "output of textfs"),
    ],
)
def test_refusals(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(name, content)
