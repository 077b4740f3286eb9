"""`textfs evaluate`: score predictions, extracted keywords and clusters."""

from textfs_cli.steps.evaluate.run import FORMAT_SUFFIXES, evaluate

__all__ = ["FORMAT_SUFFIXES", "evaluate"]
