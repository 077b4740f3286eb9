"""Documents, corpora, errors and the parallel map."""

# For `gc.set_threshold`. A corpus is many lasting objects and few cycles, so frequent passes are wasted.
YOUNG_OBJECTS = 100_000
