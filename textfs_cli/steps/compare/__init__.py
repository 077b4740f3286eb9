"""`textfs compare`: a grid of methods, from a config to tables and figures.

`config` and `methods` say what to run, `study` on which documents, `cells` runs it, and `run` writes it up.
"""
