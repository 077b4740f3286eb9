"""Term scores, four-layer selection, reducts, projections and keyword ranking."""
