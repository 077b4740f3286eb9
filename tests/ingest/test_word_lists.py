import pytest
from workbooks import xlsx

from textfs_cli.ingest.tables.word_lists import read_synonyms, read_user_dict, read_word_list


@pytest.fixture
def saved(tmp_path):
    def save(content, name="list.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("read", [read_word_list, read_user_dict])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_list_saved_by_notepad(saved, read, encoding):
    text = "研究\r\nDNA \r\n\r\n# 注释\r\nrandom forest\r\nβ-葡聚糖\r\n研究"
    assert read(saved(text.encode(encoding))) == ["研究", "DNA", "random forest", "β-葡聚糖"]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("研究，方法、结果;本文,分析", "a.txt"),
        ("研究 方法 结果 本文 分析", "a.txt"),
        ("研究\t9\n方法\t8\n结果\t7\n本文\t6\n分析\t5", "a.txt"),
        ("序号,停用词,备注\n1,研究,常见\n2,方法,\n3,结果,\n4,本文,\n5,分析,", "a.csv"),
        (xlsx([["研究", "方法"], ["结果"], ["本文"], ["分析"]]), "a.xlsx"),
    ],
    ids=range(5),
)
def test_other_layouts_of_a_list(saved, content, name):
    assert read_word_list(saved(content, name)) == ["研究", "方法", "结果", "本文", "分析"]


def test_punctuation_is_a_stop_word_like_any_other(saved):
    assert read_word_list(saved('"\n,\n#\n、\n的')) == ['"', ",", "#", "、", "的"]


def test_jieba_frequencies_and_tags_are_dropped(saved):
    text = "差别矩阵 3 n\n属性约简 5\n粗糙集 nz\nrandom forest 10 eng\n云计算\t5\tn\n"
    text += "type 2 diabetes\n小麦 3 crop"
    terms = ["差别矩阵", "属性约简", "粗糙集", "random forest", "云计算", "type 2 diabetes", "小麦"]
    assert read_user_dict(saved(text)) == terms


def test_numbers_and_commas_inside_terms_stay(saved):
    terms = ["ISO 9001", "维生素 c", "1,3-丙二醇", "N,N-二甲基甲酰胺", "2,4,6-三硝基甲苯", "特征 选择"]
    assert read_user_dict(saved("\n".join(terms))) == terms


@pytest.mark.parametrize("separator", [",", "，", "\t", "; ", "、", " = ", " => ", "|", "：", " ", "/"])
def test_synonyms_with_any_separator(saved, separator):
    groups = [["随机森林", "random forest"], ["SVM", "支持向量机", "支撑向量机"], ["丙二醇", "1,3-PDO"]]
    assert read_synonyms(saved("\n\n".join(map(separator.join, groups)))) == groups


def test_synonyms_in_a_spreadsheet(saved):
    book = xlsx([["标准词", "同义词"], ["小麦", "麦子；wheat"], ["水稻", "稻", "rice"]])
    assert read_synonyms(saved(book, "a.xlsx")) == [["小麦", "麦子", "wheat"], ["水稻", "稻", "rice"]]


def test_a_line_with_one_term_is_reported(saved, caplog):
    assert read_synonyms(saved("car automobile\nCO2,二氧化碳")) == [["CO2", "二氧化碳"]]
    assert "car automobile" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_the_first_entry_of_each_list_takes_effect(textfs, saved, encoding):
    lists = {"stop-words": "检验\r\nDNA\r\n", "user-dict": "差别矩阵\r\n"}
    options = [f"--{name}={saved(text.encode(encoding), name)}" for name, text in lists.items()]
    result = textfs("segment", saved("差别矩阵检验小麦DNA", "a.txt"), "-o", "-", *options)
    assert result.stdout == "a.txt\t\t差别矩阵 小麦\n"
