import json
import re

import numpy as np
import pytest
from helpers import ROOT, SAMPLE, read_rows, write_files

from textfs_cli.clustering.methods import CLUSTERERS
from textfs_cli.clustering.tag_weights import DEFAULT_WEIGHTS, weighted_counts
from textfs_cli.ingest.tag_weights import read_tag_weights
from textfs_cli.loading.corpora import load_corpus

TOPICS = {
    "农业": "土壤水分 冬小麦 灌溉 产量 氮肥 玉米 播种 田间 品种 秸秆".split(),  # noqa: SIM905
    "医学": "临床试验 患者 血压 疗效 药物 手术 症状 护理 住院 肿瘤".split(),  # noqa: SIM905
    "计算机": "神经网络 算法 数据库 服务器 软件 编码 缓存 内存 程序 协议".split(),  # noqa: SIM905
}
OUTPUTS = ("assignments.csv", "clusters.csv", "report.html", "cluster_map.svg")


def papers(sizes=(14, 10, 6)):
    random = np.random.default_rng(0)
    return {
        f"{label}/{label}{number}.txt": "，".join([words[0], *random.choice(words, 25), "研究"]) + "。"
        for (label, words), size in zip(TOPICS.items(), sizes, strict=True)
        for number in range(size)
    }


def assigned(folder="out"):
    return {row["doc"]: row["cluster"] for row in read_rows(f"{folder}/assignments.csv")}


def drawn(tmp_path):
    """The cluster and place of each paper on the map."""
    data = re.search(
        '<script id="data"[^>]*>(.*?)</script>', (tmp_path / "out/report.html").read_text("utf-8")
    )
    return np.array([[*paper[7:], paper[2]] for paper in json.loads(data[1])["papers"] if paper[7:]])


@pytest.mark.parametrize(
    "options", [[], ["-k", 3], ["-k", 3, "--method", "max-min"], ["--method", "max-min"]]
)
def test_topics_are_found_numbered_by_size_and_named(textfs, options):
    result = textfs("cluster", write_files("in", papers()), "-o", "out", *options)
    assert "NMI 1.000, adjusted Rand index 1.000, purity 1.000" in result.stderr
    clusters = read_rows("out/clusters.csv")
    assert [(row["cluster"], row["size"]) for row in clusters] == [("1", "14"), ("2", "10"), ("3", "6")]
    for row, (label, words) in zip(clusters, TOPICS.items(), strict=True):
        assert set(row["terms"].split(";")[:3]) <= set(words)
        assert [doc.split("/")[0] for doc in row["typical"].split(";")] == [label] * 5


def test_a_name_is_a_whole_phrase(textfs):
    files = {
        f"a{n}.txt": f"支持向量机的{word}\n用支持向量机做{word}。" for n, word in enumerate(TOPICS["计算机"])
    }
    textfs("cluster", write_files("in", files), "-o", "out", "-k", 1)
    terms = read_rows("out/clusters.csv")[0]["terms"].split(";")
    assert terms[0] == "支持向量机" and "向量" not in terms


def test_assignments_serve_as_labels_and_can_be_evaluated(textfs):
    textfs("cluster", write_files("in", papers()), "-o", "in/out")
    tokens = textfs("segment", "in", "-o", "-", "--metadata", "in/out/assignments.csv").stdout
    assert dict(line.split("\t")[:2] for line in tokens.splitlines()) == assigned("in/out")
    assert json.loads(textfs("evaluate", "in/out", "--format", "json").stdout)["nmi"] == 1


@pytest.mark.parametrize("method", CLUSTERERS)
def test_labels_names_and_order_of_files_change_nothing(textfs, method):
    originals = sorted(SAMPLE.glob("*/*"))
    names = [f"{number * 7 % 41}{path.suffix}" for number, path in enumerate(originals)]
    write_files("flat", {name: path.read_bytes() for name, path in zip(names, originals, strict=True)})
    textfs("cluster", SAMPLE, "-o", "out", "--method", method, "-k", 6)
    assert "NMI" not in textfs("cluster", "flat", "-o", "other", "--method", method, "-k", 6).stderr
    labelled, flat = assigned(), assigned("other")
    assert [labelled[path.relative_to(SAMPLE).as_posix()] for path in originals] == [flat[n] for n in names]


def test_same_bytes_whatever_the_jobs(textfs, tmp_path):
    for jobs in (1, 2):
        textfs("cluster", SAMPLE, "-o", jobs, "--jobs", jobs)
    assert all(
        (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes() for name in OUTPUTS
    )


@pytest.mark.parametrize("method", CLUSTERERS)
@pytest.mark.parametrize(
    ("contents", "k", "sizes"),
    [
        (["小麦产量"], None, [1]),
        (["小麦产量"] * 3, 2, [1]),
        (["小麦产量", "病毒感染"], None, [1, 1]),
        (["小麦产量", "病毒感染", "病毒感染"], 9999, [1, 1]),
        (["小麦。", "小麦，2019。", "小麦，2020。"], 2, [3]),
    ],
)
def test_tiny_corpora(textfs, method, contents, k, sizes):
    write_files("in", {f"{number}.txt": text for number, text in enumerate(contents)})
    result = textfs("cluster", "in", "-o", "out", "--method", method, *(["-k", k] if k else []))
    assert [int(row["size"]) for row in read_rows("out/clusters.csv")] == sizes
    assert (f"not {k}" in result.stderr) == bool(k and k > len(sizes))


def test_documents_that_nothing_ties_to_the_rest_are_in_cluster_0(textfs):
    write_files("in", papers() | {"numbers.txt": "2019，12.5%", "alone.txt": "galaxy"})
    assert "Put 2 documents" in textfs("cluster", "in", "-o", "out", "-k", 3).stderr
    assert [doc for doc, number in assigned().items() if number == "0"] == ["alone.txt", "numbers.txt"]
    assert [row["size"] for row in read_rows("out/clusters.csv")] == ["14", "10", "6", "2"]


def test_refusals_write_nothing(textfs, tmp_path):
    write_files(
        ".", {"numbers.txt": "2019，12.5%", "many.csv": "text\n" + "\n".join(f"w{n}" for n in range(501))}
    )
    assert "only stop words" in textfs("cluster", "numbers.txt", "-o", "out", code=1).stderr
    assert "limit of 500" in textfs("cluster", "many.csv", "-o", "out", "-k", 501, code=2).stderr
    assert "max-min only" in textfs("cluster", SAMPLE, "-o", "out", "--theta", 0.6, code=2).stderr
    assert "it is a file" in textfs("cluster", SAMPLE, "-o", "many.csv", code=1).stderr
    assert not (tmp_path / "out").exists()


def test_documents_past_the_landmarks_are_placed_but_not_drawn(textfs, tmp_path, monkeypatch):
    monkeypatch.setattr("textfs_cli.clustering.latent.LANDMARKS", 60)
    assert "NMI 1.000" in textfs("cluster", write_files("in", papers((70, 50, 40))), "-o", "out").stderr
    assert len(assigned()) == 160 and len(drawn(tmp_path)) == 60


def test_the_map_keeps_topics_together_and_titles_stay_text(textfs, tmp_path):
    title = "<script>alert(1)</script>冬小麦灌溉"
    textfs("cluster", write_files("in", papers() | {"农业/x.txt": f"{title}\n产量，氮肥。"}), "-o", "out")
    assert "<script>alert" not in (tmp_path / "out/report.html").read_text("utf-8")
    dots = drawn(tmp_path)
    distances = np.linalg.norm(dots[:, np.newaxis, :2] - dots[:, :2], axis=2) + 1e9 * np.eye(len(dots))
    assert (dots[distances.argmin(axis=1), 2] == dots[:, 2]).all()


def test_tags_weigh_in_pages_and_layers_in_papers(tmp_path):
    page = (
        '<title>wheat</title><meta name="description" content="rain">'
        "<p>The wheat and the <b>soil</b> and the soil.</p><h3><i>moon</i></h3><p>The cell.</p>"
    )
    files = {"page.html": page, "paper.txt": "小麦产量\n摘要：小麦灌溉。\n1 引言\n小麦。\n2 方法\n水稻。"}
    corpus = load_corpus(write_files(tmp_path, files))
    counts = weighted_counts(corpus, DEFAULT_WEIGHTS).toarray()
    page, paper = (dict(zip(map(str.strip, corpus.terms), row, strict=True)) for row in counts)
    assert [page[term] for term in ("wheat", "rain", "soil", "moon", "cell")] == [5, 2, 3, 4, 1]
    assert [paper[term] for term in ("小麦", "产量", "灌溉", "水稻")] == [4.5, 2, 1.5, 1]


def test_tag_weights_decide_what_groups_pages(textfs):
    pages = {
        f"{heading}-{text}-{n}.html": f"<h3>{heading}</h3><p>{text} page{n}{heading}{text[0]}</p>"
        for heading in ("wheat", "virus")
        for text in ("soil rain", "cell drug")
        for n in range(4)
    }
    write_files(".", {"none.toml": "\ufeff[tags]\r\nH3 = 0\r\ntitle = 0\r\n", "much.toml": "[tags]\nh3 = 50"})
    textfs("segment", write_files("in", pages), "-o", "in.parquet")
    for weights, decisive in (("much.toml", 0), ("none.toml", 1)):
        options = ["-k", 2, "--tag-weights", weights, "--method", "max-min"]
        textfs("cluster", "in.parquet", "-o", "out", *options)
        assert len({(doc.split("-")[decisive], number) for doc, number in assigned().items()}) == 2
        assert len(set(assigned().values())) == 2


def test_the_sample_config_holds_the_defaults():
    path = ROOT / "configs/tag-weights.toml"
    assert read_tag_weights(path) == DEFAULT_WEIGHTS
    assert len(re.findall(r"(?m)^\w+ =", path.read_text("utf-8"))) == sum(map(len, DEFAULT_WEIGHTS))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tags]\nh4 = 2", "unknown tag 'h4'; choose from title"),
        ("[layers]\n1 = -2", "layer 1 weighs -2"),
        ("[tags]\nb = nan", "tag b weighs nan"),
        ("[tags]\nb = 1\nB = 2", "twice"),
        ("title = 2", "title is out of place"),
        ("[tags]\nb ＝ 2", "line 2"),
        ("", "no weights"),
    ],
)
def test_bad_weights_are_explained(textfs, text, message):
    write_files(".", {"w.toml": text})
    error = textfs("cluster", SAMPLE, "-o", "out", "--tag-weights", "w.toml", code=1).stderr
    assert "w.toml" in error and message in error


def test_a_duplicate_is_listed_in_its_papers_cluster_and_counted_once(textfs):
    write_files("in", {"a.txt": "病毒感染", "b.txt": "小麦产量", "c.txt": "病毒感染"})
    textfs("cluster", "in", "-k", 2, "-o", "out")
    a, b, c = read_rows("out/assignments.csv")
    assert list(a) == ["doc", "label", "cluster", "key", "title", "cluster_name"] and a["key"] not in (
        "",
        b["key"],
    )
    assert a["cluster"] == c["cluster"] != b["cluster"]
    assert [row["size"] for row in read_rows("out/clusters.csv")] == ["1", "1"]
