"""Tables that give each item of an order a row, beside such things as its quantity, price and date."""

import re
import unicodedata
from collections import defaultdict

from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted, log
from textfs_cli.ingest.tables.headers import describe_columns
from textfs_cli.ingest.tables.sheets import Row

# Each column's names, likeliest first, in lower case and without spaces or punctuation.
_ORDER = (
    "(?:sales)?(?:order|transaction|trans|basket|invoice|receipt|bill|ticket|cart)(?:id|no|num|number|code)?|tid"
    "|(?:销售)?(?:订单|交易|事务|小票|发票|单据|账单|购物篮|处方)(?:编?号|单号|号码|编码|id)?|(?:销售)?单号|(?:交易)?流水号",
    "id|编号|序号",
)
_GOODS = "商品|产品|货品|物品|菜品|药品|项目"
_ITEM = (
    f"(?:item|product|goods|article|sku)s?(?:name|title|description)?|(?:购买)?(?:{_GOODS})(?:名称?|标题)?|品名",
    "description|名称",
    f"(?:item|product|goods|article|sku|stock)(?:id|no|number|code)|(?:{_GOODS})(?:编号|编码|代码|条码|id)|货号",
)
# Not items: the quantity or price, perhaps with its unit, as in 单价（元）.
_AMOUNT = ("quantity|qty|amount|(?:unit)?price|(?:购买|销售|商品)?(?:数量|件数|单价|价格|金额).?",)


def names_order_columns(row: Row) -> bool:
    """Whether two of the order, item and amount are named. Among three columns, an item or amount will do."""
    order, item, amount = (bool(_columns(row, names)) for names in (_ORDER, _ITEM, _AMOUNT))
    return order + item + amount > 1 or (len(row) > 2 and (bool(_columns(row, _ITEM[:1])) or amount))


def read_order_lines(header: Row, rows: list[Row]) -> list[Row] | None:
    """Each order's items. None if a row holds a whole basket."""
    orders, items = _columns(header, _ORDER), _columns(header, _ITEM)
    named = max(index for index, name in enumerate(header) if name) + 1
    if any(any(row[named:]) for row in rows) or len({header[index] for index in items}) < len(items):
        return None
    rows = [row + [""] * (named - len(row)) for row in rows if row != header]
    if orders and not items and named == 2 and not _columns(header, _AMOUNT):
        items = [1 - orders[0]]
    if orders and items:
        log.info("Took %s as the basket and %s as the item", header[orders[0]], header[items[0]])
        return _grouped(rows, orders[0], items[0])
    is_repeated = bool(orders) and len({row[orders[0]] for row in rows}) < len(rows)
    if is_repeated or names_order_columns(header):
        wanted = "items" if orders else "order numbers"
        raise InputError(
            f"has an item a row, but which column holds the {wanted} is not clear; "
            f"head the two columns order and item ({describe_columns(header)})"
        )
    return None


def _columns(header: Row, names: tuple[str, ...]) -> list[int]:
    """The columns with the likeliest of `names` that any has."""
    plain = [re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower()) for name in header]
    for pattern in names:
        if found := [index for index, name in enumerate(plain) if re.fullmatch(pattern, name)]:
            return found
    return []


def _grouped(rows: list[Row], order: int, item: int) -> list[Row]:
    baskets: dict[str, Row] = defaultdict(list)
    number, unnumbered = "", 0
    for row in rows:
        if row[item]:
            number = row[order] or number  # People write an order's number on its first line only.
            unnumbered += not row[order]
            baskets[number].append(row[item])
    if unnumbered:
        log.warning("%s with no order number: each joins the order above it", counted(unnumbered, "row"))
    return list(baskets.values())
