"""What `cluster` gives a literature review: mixed languages, stability, years, names and charts."""

from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import SAMPLE, read_rows, write_files

from textfs_cli.ingest.tables.cluster_names import read_cluster_names

WORDS = {
    "farming": (
        "土壤 小麦 灌溉 产量 氮肥 玉米 播种 秸秆",
        "soil wheat irrigation yield nitrogen maize sowing straw",
    ),
    "medicine": (
        "患者 血压 疗效 药物 手术 症状 护理 肿瘤",
        "patient blood cure drug surgery symptom nurse tumour",
    ),
    "computing": (
        "算法 数据库 服务器 软件 编码 缓存 内存 协议",
        "algorithm database server software code cache byte protocol",
    ),
}


def folder_of(chinese, english, translated=("farming", "medicine", "computing")):
    """Eight papers on each topic in each list."""
    random, files = np.random.default_rng(0), {}

    def prose(topic, is_english, count):
        words = random.choice(WORDS[topic][is_english].split(), count)
        return "Of " + ", ".join(words) + "." if is_english else "，".join(words) + "。"

    for number in range(8):
        for topic in chinese:
            second = f"Abstract: {prose(topic, True, 12)}\n" if topic in translated else ""
            front = f"{prose(topic, False, 1)[:-1]}研究{number}\n摘要：{prose(topic, False, 12)}\n{second}"
            files[f"{topic}/zh{number}.txt"] = f"{front}1 引言\n{prose(topic, False, 80)}"
        for topic in english:
            files[f"{topic}/en{number}.txt"] = prose(topic, True, 30)
    return write_files("in", files)


def test_english_abstracts_link_the_two_languages(textfs):
    result = textfs("cluster", folder_of(WORDS, WORDS), "-o", "out")
    assert "NMI 1.000" in result.stderr and "follow language" not in result.stderr
    assert "follow language" not in Path("out/report.html").read_text("utf-8")


def test_a_topic_in_one_language_is_not_forced_into_another(textfs):
    papers = folder_of(["farming", "medicine"], ["farming", "computing"])
    assert "NMI 1.000" in textfs("cluster", papers, "-o", "out", "-k", 3).stderr


def test_where_nothing_links_them_it_says_that_clusters_follow_language(textfs):
    result = textfs("cluster", folder_of(WORDS, WORDS, translated=()), "-o", "out")
    assert (
        "follow language: of 24 Chinese and 24 English papers, translated abstracts link none"
        in result.stderr
    )
    assert "These topics follow language" in Path("out/report.html").read_text("utf-8")


def test_the_order_of_mixed_files_changes_nothing(textfs):
    paths = sorted(Path(folder_of(WORDS, WORDS)).glob("*/*"))
    write_files("flat", {f"{99 - number}.txt": path.read_bytes() for number, path in enumerate(paths)})
    for name in ("in", "flat"):
        textfs("cluster", name, "-o", f"{name}-out", "-k", 7)
    first, second = (
        [row["cluster"] for row in read_rows(f"{n}-out/assignments.csv")] for n in ("in", "flat")
    )
    assert first == second[::-1]


def test_real_topics_are_stable_and_arbitrary_parts_of_one_are_not(textfs):
    def stabilities(*options):
        summary = textfs("cluster", "in.csv", "-o", "out", *options).stderr
        return [row["stability"] for row in read_rows("out/clusters.csv")], summary

    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(english.split(), 30)) for _, english in WORDS.values() for _ in range(40)]
    write_files(".", {"in.csv": "\n".join(["text", *texts])})
    assert stabilities("-k", 3)[0] == ["1"] * 3
    assert np.mean([float(value) for value in stabilities("-k", 20)[0]]) < 0.9
    assert stabilities("-k", 3, "--method", "kmeans")[0] == [""] * 3


@pytest.fixture
def export():
    random = np.random.default_rng(0)
    rows = [
        f"{topic}; part {number},{' '.join(random.choice(english.split(), 15))},{year}"
        for topic, (_, english) in WORDS.items()
        for number, year in enumerate([2019, 2021, 2021, "", 2022 if topic == "farming" else 2019, 2021])
    ]
    write_files(".", {"in.csv": "\n".join(["title,abstract,year", *rows, rows[0]])})
    return "in.csv"


def test_topics_by_year_count_each_dated_paper_once(textfs, export):
    textfs("cluster", export, "-o", "out", "-k", 3)
    topic_of = {row["cluster"]: row["title"].split(";")[0] for row in read_rows("out/assignments.csv")}
    rows = {(topic_of[row["cluster"]], row["year"]): row for row in read_rows("out/cluster_years.csv")}
    assert [rows["farming", year]["documents"] for year in ("2019", "2021", "2022")] == ["1", "3", "1"]
    assert [rows["medicine", year]["share"] for year in ("2019", "2022")] == ["0.4", "0"]
    assert sum(int(row["documents"]) for row in rows.values()) == 15


def test_typical_papers_have_titles_and_clusters_have_names(textfs, export):
    textfs("cluster", export, "-o", "out", "-k", 3)
    titles = {row["doc"]: row["title"].replace(";", ",") for row in read_rows("out/assignments.csv")}
    clusters = read_rows("out/clusters.csv")
    for row in clusters:
        assert row["typical_titles"].split(";") == [titles[doc] for doc in row["typical"].split(";")]
    names = {row["cluster"]: " · ".join(row["terms"].split(";")[:3]) for row in clusters}
    assert read_cluster_names(Path("out/assignments.csv")) == names
    assert read_cluster_names(Path(export)) == {}


def test_charts_are_saved_in_the_language_asked_and_none_is_left_stale(textfs, export):
    def headings():
        charts = {path.stem: ElementTree.parse(path).getroot() for path in Path("out").glob("*.svg")}
        return {name: chart.get("aria-label") for name, chart in charts.items()}

    textfs("cluster", export, "-o", "out", "--lang", "zh")
    assert headings()["cluster_years"] == "各主题论文的年度分布"
    textfs("cluster", SAMPLE, "-o", "out")
    assert headings()["cluster_classes"] == "Topics against classes"
    textfs("cluster", folder_of(["farming"], []), "-o", "out")
    assert headings() == {"cluster_map": "Map of the papers", "cluster_sizes": "Papers by topic"}


@pytest.mark.parametrize("commands", [("extract", "cluster", "cluster"), ("cluster", "extract")])
def test_extract_and_cluster_keep_both_reports_in_one_folder(textfs, export, commands):
    for command in ("extract", "cluster"):
        textfs(command, export, "-o", command)
    for command in commands:
        textfs(command, export, "-o", "both")
    pages = Counter(path.read_bytes() for path in Path("both").glob("*.html"))
    assert pages == Counter(Path(command, "report.html").read_bytes() for command in ("extract", "cluster"))
    assert Path("both/report.html").read_bytes() == Path("extract/report.html").read_bytes()


def test_a_few_english_papers_join_their_topics_and_draw_no_chinese_ones_out(textfs):
    textfs("cluster", SAMPLE, "-o", "out", "-k", 4)
    english = [row for row in read_rows("out/assignments.csv") if row["title"].isascii()]
    assert len({row["cluster"] for row in english}) == len({row["label"] for row in english}) == 4
