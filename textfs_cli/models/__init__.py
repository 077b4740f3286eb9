"""Term weighting and classifiers."""
