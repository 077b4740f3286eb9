import pyarrow.parquet as pq
import pytest
from helpers import SAMPLE, write_files

BOM = "\ufeff"


@pytest.fixture
def tokens(textfs):
    """The tokens of one text, through `segment`."""

    def run(text, *options):
        write_files(".", {"paper.txt": text})
        return textfs("segment", "paper.txt", "-o", "-", *options).stdout.rstrip("\n").split("\t")[2].split()

    return run


def test_a_stop_list_saved_by_notepad_works_from_its_first_entry(tokens):
    write_files(".", {"stop.txt": f"{BOM}研究\r\nDNA\r\n"})
    assert tokens("研究小麦DNA dna", "--stop-words", "stop.txt") == ["小麦"]


def test_a_stop_word_may_be_a_phrase(tokens):
    write_files(".", {"stop.txt": "小麦产量\ncase studies\n"})
    assert tokens("小麦产量和水稻产量 a case study of studies", "--stop-words", "stop.txt") == [
        *("水稻", "产量", "studies")
    ]


@pytest.mark.parametrize("segmenter", ["rjieba", "jieba"])
def test_dictionary_terms_stay_whole(tokens, segmenter):
    write_files(".", {"dict.txt": f"{BOM}差别矩阵\r\n属性约简\r\nrandom forest\r\nβ-葡聚糖\r\n"})
    options = ("--user-dict", "dict.txt", "--segmenter", segmenter, "--keep-stop-words")
    assert tokens("差别矩阵用于属性约简", *options) == ["差别矩阵", "用于", "属性约简"]
    assert tokens("用random forest预测β-葡聚糖", *options) == ["用", "random_forest", "预测", "β-葡聚糖"]
    assert tokens("Random Forests", *options) == ["Random_Forests"]


def test_a_dictionary_does_not_outlive_its_run(tokens):
    write_files(".", {"dict.txt": "小麦产量\n"})
    assert tokens("小麦产量", "--user-dict", "dict.txt") == ["小麦产量"]
    assert tokens("小麦产量") == ["小麦", "产量"]


def test_token_lines_read_back_unchanged(textfs):
    write_files(".", {"dict.txt": "random forest\n", "c/农业/a.txt": "用random forest预测小麦产量"})
    textfs("segment", "c", "-o", "tokens.txt", "--user-dict", "dict.txt")
    expected = "农业/a.txt\t农业\trandom_forest 预测 小麦 产量\n"
    assert textfs("segment", "tokens.txt", "-o", "-").stdout == expected
    write_files(".", {"typed.txt": expected})
    assert textfs("segment", "typed.txt", "--as", "tokens", "-o", "-").stdout == expected


def test_synonyms_take_the_first_name_of_their_group(tokens):
    write_files(".", {"same.txt": "支持向量机,SVM\nsvm,support vector machine\n"})
    text = "SVMs和支持向量机，即Support Vector Machines"
    assert tokens(text, "--synonyms", "same.txt") == ["支持向量机"] * 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("铅污染", ["铅", "污染"]),
        ("小麦，产量：2019，12.5%，……，---，CO2，x", ["小麦", "产量", "CO2"]),
        ("基于ＳＶＭ的分类", ["SVM", "分类"]),
        ("土 壤 水 分 影 响 小 麦 产 量", ["土壤水分", "影响", "小麦", "产量"]),
        ("土壤水\n分影响小麦产\n量", ["土壤水分", "影响", "小麦", "产量"]),
        ("\u2f54稻\u2f63\u2ed3模型", ["水稻", "生长", "模型"]),
        ("the naïve café of Schrödinger", ["naïve", "café", "Schrödinger"]),
    ],
)
def test_what_counts_as_a_term(tokens, text, expected):
    assert tokens(text) == expected


def test_segmented_input_keeps_its_boundaries(tokens):
    assert tokens("土壤 水分 小麦产量。", "--segmenter", "whitespace") == ["土壤", "水分", "小麦产量"]


def test_parquet_gives_the_same_as_its_source_with_any_stop_words(textfs):
    write_files(".", {"stop.txt": "研究\n小麦产量\n"})
    textfs("segment", SAMPLE, "-o", "c.parquet")
    for options in ([], ["--stop-words", "stop.txt"], ["--keep-stop-words"]):
        from_source = textfs("segment", SAMPLE, "-o", "-", *options).stdout
        assert textfs("segment", "c.parquet", "-o", "-", *options).stdout == from_source


def test_parquet_remembers_its_word_lists_and_refuses_another_cut(textfs):
    write_files(".", {"stop.txt": "小麦\n", "a.txt": "小麦产量"})
    textfs("segment", "a.txt", "-o", "c.parquet", "--stop-words", "stop.txt")
    assert textfs("segment", "c.parquet", "-o", "-").stdout == "a.txt\t\t产量\n"
    assert "--segmenter" in textfs("segment", "c.parquet", "-o", "-", "--segmenter", "jieba", code=1).stderr


def test_parquet_keeps_skipped_documents_in_their_places(textfs):
    write_files("c", {"a.txt": "", "b.txt": "小麦", "c.txt": "", "d.txt": "水稻", "e.caj": "x"})
    textfs("segment", "c", "-o", "one.parquet")
    assert "3 skipped" in textfs("segment", "one.parquet", "-o", "two.parquet").stderr
    table = pq.read_table("two.parquet")
    assert table["id"].to_pylist() == ["a.txt", "b.txt", "c.txt", "d.txt", "e.caj"]
    assert table["tokens"].to_pylist() == [[], ["小麦", "\n"], [], ["水稻", "\n"], []]


def test_a_damaged_foreign_or_newer_parquet_is_refused_by_name(textfs, tmp_path):
    textfs("segment", SAMPLE, "-o", "c.parquet")
    whole = (tmp_path / "c.parquet").read_bytes()
    table = pq.read_table("c.parquet")
    newer = table.schema.metadata[b"textfs"].replace(b'"format": 2', b'"format": 99')
    pq.write_table(table.replace_schema_metadata({"textfs": newer}), "newer.parquet")
    pq.write_table(table.replace_schema_metadata(), "foreign.parquet")
    middle = len(whole) // 2
    write_files(
        ".", {"cut.parquet": whole[:-99], "holed.parquet": whole[:middle] + bytes(9) + whole[middle + 9 :]}
    )
    for name in ("cut", "holed", "foreign"):
        assert (
            f"{name}.parquet is truncated, damaged"
            in textfs("segment", f"{name}.parquet", "-o", "-", code=1).stderr
        )
    assert "upgrade textfs" in textfs("segment", "newer.parquet", "-o", "-", code=1).stderr


def test_the_bytes_do_not_depend_on_jobs(textfs, tmp_path, monkeypatch):
    monkeypatch.setattr("textfs_cli.loading.reading._SMALL_BYTES", 0)
    for jobs in (1, 3):
        textfs("segment", SAMPLE, "-o", f"{jobs}.parquet", "--jobs", jobs)
    assert (tmp_path / "1.parquet").read_bytes() == (tmp_path / "3.parquet").read_bytes()


def test_segment_never_overwrites_its_input(textfs, tmp_path):
    write_files(".", {"a.txt": "小麦产量"})
    textfs("segment", "a.txt", "-o", "a.txt", code=2)
    textfs("segment", ".", "-o", "a.txt", code=2)
    assert (tmp_path / "a.txt").read_text("utf-8") == "小麦产量"
    for _ in range(2):
        textfs("segment", ".", "-o", "tokens.txt")
