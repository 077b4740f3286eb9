"""Itemsets, rules and the k-means variants."""
