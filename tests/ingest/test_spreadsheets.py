import csv
import io
import random

import openpyxl
import pytest
from workbooks import xlsx

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.tables.headers import read_columns, read_table_rows
from textfs_cli.store.csv_files import write_csv

ROWS = [["编号", "词"], ["007", "小麦,产量"], ["null", "nan"]]


@pytest.mark.parametrize(
    ("data", "suffix"),
    [
        ('编号,词\n007,"小麦,产量"\nnull,nan\n'.encode(), ".csv"),
        ('编号,词\r\r\n007,"小麦,产量"\r\r\n,\r\r\nnull,nan'.encode("utf-8-sig"), ".CSV"),
        ('编号, 词\r007, "小麦,产量" \rnull, nan\r'.encode(), ".csv"),
        ("编号;词\n007;小麦,产量\nnull;nan\n".encode("gbk"), ".csv"),
        ("sep=|\n编号|词\n007|小麦,产量\nnull|nan\n".encode(), ".csv"),
        ("编号\t词\r\n007\t小麦,产量\r\nnull\tnan\r\n".encode("utf-16"), ".txt"),
        ("编号\t词\n007\t小麦,产量\nnull\tnan\n".encode(), ".xls"),
        (',编号,词,,\n,"=""007""","小麦,产量",,\n,null,nan,,\n'.encode(), ".csv"),
        ("<table><tr><th>编号<th>词<tr><td>007<td>小麦&#44;产量<tr><td>null<td>nan".encode(), ".xls"),
        (xlsx([], [[], *([None, *row] for row in ROWS)]), ".xlsx"),
    ],
    ids=range(10),
)
def test_a_table_reads_the_same_however_it_was_saved(data, suffix):
    assert read_table_rows(data, suffix) == ROWS


def test_excel_values_read_as_they_are_shown():
    assert read_table_rows(xlsx([[2019.0, 0.1 + 0.2, True, "007"]]), ".xlsx") == [
        ["2019", "0.3", "TRUE", "007"]
    ]


def test_a_cell_merged_downwards_is_in_each_row():
    book = xlsx([[], [None, "A", "x"], [None, None, "y"], [None, "B", "z"]], merged=["B2:B3", "E7:E9"])
    assert read_table_rows(book, ".xlsx") == [["A", "x"], ["A", "y"], ["B", "z"]]


@pytest.mark.parametrize("stray", ["XFD5000", "XFD1048576"])
def test_a_stray_cell_does_not_make_a_sheet_vast(stray):
    book = openpyxl.Workbook()
    for place, value in {"B2": "A", "C2": "x", "C3": "y", "B9": "B", "C9": 7, stray: "oops"}.items():
        book.active[place] = value
    book.active.merge_cells("B2:B3")
    book.save(saved := io.BytesIO())
    rows = [["A", "x", ""], ["A", "y", ""], ["B", "7", ""], ["", "", "oops"]]
    assert read_table_rows(saved.getvalue(), ".xlsx") == rows


def test_ragged_rows_stay_ragged():
    assert read_table_rows(b"a\nb,c,d\ne,\n", ".csv") == [["a"], ["b", "c", "d"], ["e", ""]]


def test_a_cell_may_hold_a_thesis():
    thesis = "小麦\n" * 100_000 + "完"
    assert read_table_rows(f'a,"{thesis}"\n'.encode(), ".csv") == [["a", thesis]]


def test_quotation_marks_in_unquoted_text_swallow_no_rows():
    rows = read_table_rows(b'a\t"Open quote\nb\t"Deep" learning\nc\td\n', ".tsv")
    assert rows == [["a", '"Open quote'], ["b", '"Deep" learning'], ["c", "d"]]


@pytest.mark.parametrize("data", [b'a,b\n1,"open\n2,x\n', b'a,b\n1,"open\n2,"x"\n'])
def test_an_unclosed_quote_names_its_line(data):
    with pytest.raises(InputError, match=r"line 2: .* not closed"):
        read_table_rows(data, ".csv")


@pytest.mark.parametrize("data", [xlsx(ROWS)[:-100], b"\xd0\xcf\x11\xe0" + bytes(600)], ids=["cut", "binary"])
def test_a_damaged_workbook_is_refused(data):
    with pytest.raises(InputError, match="damaged"):
        read_table_rows(data, ".xlsx")


def test_the_longest_of_several_sheets_is_read():
    assert read_table_rows(xlsx([["notes"]], ROWS), ".xlsx") == ROWS


@pytest.mark.parametrize("separator", ",;\t|")
def test_random_tables_survive_each_separator(separator):
    rng = random.Random(0)
    for _ in range(200):
        width = rng.randint(2, 5)
        rows = [[f"c{column}" for column in range(width)]]
        rows += [
            ["a" + "".join(rng.choices('ab麦 ,;"\n', k=rng.randint(0, 5))) + "z" for _ in range(width)]
            for _ in range(rng.randint(1, 8))
        ]
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(rows)
        assert read_table_rows(text.getvalue().encode(), ".csv") == rows


def test_our_own_csv_reads_back_unchanged(tmp_path):
    terms = ["小麦", "null", "nan", "a,b", "=1+1", "'=x", "-ray", "term", "a;b"]
    write_csv(tmp_path / "out.csv", ["doc", "term"], [("007", term) for term in terms])
    assert read_columns(tmp_path / "out.csv", ["term"]) == {"doc": ["007"] * len(terms), "term": terms}


def test_columns_are_found_after_a_trip_through_excel(tmp_path):
    (tmp_path / "a.csv").write_bytes("结果;;\n\nDoc;Label;\n1;农业;\nDoc;Label;\n2\n".encode("gbk"))
    assert read_columns(tmp_path / "a.csv", ["doc", "label"]) == {"doc": ["1", "2"], "label": ["农业", ""]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", r"a\.csv: needs a header with term, but its columns are: a, b"),
        ("", "it is empty"),
        ("term,Term\n1,2\n", "two columns are named term"),
        ("rank,term\n1,a,b\n", "row 1 under the header has 3 cells for 2 columns"),
    ],
)
def test_a_table_without_clear_columns_is_refused(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_columns(tmp_path / "a.csv", ["term"])
