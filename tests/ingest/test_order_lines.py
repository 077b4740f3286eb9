import csv

import pytest
from workbooks import xlsx

LINES = [("A1", "牛奶"), ("A1", "面包"), ("A2", "牛奶"), ("A3", "鸡蛋"), ("A4", "面包"), ("A3", "牛奶")]
SUPPORTS = {"牛奶": 0.75, "面包": 0.5, "鸡蛋": 0.25, "牛奶;面包": 0.25, "牛奶;鸡蛋": 0.25}


def table(header, row):
    lines = (row.format(order=order, item=item, n=n) for n, (order, item) in enumerate(LINES, 1))
    return "\n".join([header, *lines]) + "\n"


@pytest.fixture
def supports(textfs, tmp_path):
    def mine(content, name="sales.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = textfs("apriori", name, "--min-support", "1%", "-o", "-")
        return {row["items"]: float(row["support"]) for row in csv.DictReader(result.stdout.splitlines())}

    return mine


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("订单号,商品,数量", "{order},{item},2"),
        ("销售明细,,\n订单号,商品,数量", "{order},{item},1"),
        ("单据,明细,\n订单号,商品,数量", "{order},{item},1"),
        ("序号,日期,订单编号,商品编码,商品名称,单价（元）", "{n},2020-01-01,{order},P{n},{item},3.5"),
        ("InvoiceNo,StockCode,Description,Quantity,Country", "{order},{n},{item},6,France"),
        (",order_id,product_id,reordered", "{n},{order},{item},0"),
        ("Item;Transaction", "{item};{order}"),
        ("TID,买了什么", "{order},{item}"),
    ],
)
def test_an_order_is_a_basket_and_only_its_items_are_items(supports, header, row):
    assert supports(table(header, row)) == SUPPORTS


def test_joined_files_repeat_their_header(supports):
    assert supports(table("订单号,商品,数量", "{order},{item},2") * 2) == SUPPORTS


def test_an_order_number_may_stand_on_its_first_line_only(supports):
    rows = [[1, "牛奶"], [None, "面包"], [2, "牛奶"], [3, "鸡蛋"], [None, "牛奶"], [4, "面包"]]
    assert (
        supports(xlsx([["订单号", "商品", "数量"], *([*row, 2] for row in rows)]), "sales.xlsx") == SUPPORTS
    )


@pytest.mark.parametrize(
    "header", ["订单号,甲,乙", "订单号,数量", "Member,itemDescription,Date", "甲,乙,数量"]
)
def test_unclear_columns_are_refused(textfs, tmp_path, header):
    (tmp_path / "sales.csv").write_bytes(
        table(header, "{order},2" + ",{item}" * (header.count(",") - 1)).encode()
    )
    assert "head the two columns order and item" in textfs("apriori", "sales.csv", "-o", "-", code=1).stderr
