"""The parts of `tools/fit_ranker.py`."""
