import json
from urllib.parse import urlencode

from browser import open_page, texts
from helpers import SAMPLE, read_rows, write_files


def test_the_page_shows_classes_layers_and_papers_and_its_links_find_papers(textfs):
    textfs("extract", SAMPLE, "-o", "out")
    page = open_page("out/report.html")
    assert texts(page, ".card h3") == [f"{label}10 papers" for label in ("农业", "医学", "经济", "计算机")]
    assert texts(page, "svg").pop().count("4 Body") == 1
    assert len(page.css("article")) == 30
    assert "hidden" not in page.css_first("#more").attributes

    chip = page.css_first(".card .chip")
    term, count = chip.text().rsplit(" ", 1)
    having = [
        row["doc"] for row in read_rows("out/keywords.csv") if (row["term"], row["label"]) == (term, "农业")
    ]
    listed = texts(open_page("out/report.html", chip.attributes["href"][1:]), "article .note")
    assert [line.split(" · ")[0] for line in listed] == having
    assert len(having) == int(count)


def test_search_marks_keywords_and_markup_stays_text(textfs):
    markup = "</script><script>document.title='ran'</script><img src=x onerror=alert(1)><!--"
    papers = [
        {
            "title": f"小麦 {markup}",
            "abstract": f"用C++研究小麦产量。{markup}",
            "keywords": ["小麦产量", "C++"],
        },
        {"title": "病毒", "abstract": "病毒感染细胞。", "label": markup, "id": markup},
        {"id": f"empty {markup}"},
    ]
    write_files(".", {"c.jsonl": "\n".join(map(json.dumps, papers))})
    textfs("extract", "c.jsonl", "-o", "out")
    page = open_page("out/report.html", urlencode({"query": "ｃ++ 小麦"}))
    assert texts(page, "#found") == ["1 of 2."]
    assert {"C++", "小麦产量"} <= set(texts(page, "mark"))
    assert texts(page, ".author") == ["小麦产量", "C++"]
    assert texts(page, "title") == ["Keywords of 2 papers"]
    assert not page.css("img")
    assert "document.title='ran'" in texts(page, "article")[0]
    assert texts(page, "details li") == [f"empty {markup}"]
    assert "no title, abstract" in texts(page, "summary")[0]
