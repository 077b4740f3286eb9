"""`textfs compare`: a grid of methods, from a config to tables and figures.

`config` says what to run, `study` on which documents, `selecting` and `cells` run it, `measure` scores it,
and `run` writes it up.
"""
