"""Documents, corpora, errors and the parallel map."""
