"""Any CORPUS argument to a `Corpus`: reading, corrections, options, feature lists and leaks."""
