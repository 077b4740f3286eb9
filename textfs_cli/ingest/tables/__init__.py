"""Files of rows: corpus tables, exports, metadata, word lists, baskets, decision tables and results."""
