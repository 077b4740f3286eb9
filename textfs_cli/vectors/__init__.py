"""Documents as vectors: counts, weighting and projections."""
