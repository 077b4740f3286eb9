"""What the ranker cannot learn from Chinese abstracts."""

import numpy as np


def adjusted(log_odds, digest, found, listed, passed_over):
    return log_odds
