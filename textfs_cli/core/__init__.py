"""Documents, corpora, errors and the parallel map."""

import signal

# For `gc.set_threshold`. A corpus is many lasting objects and few cycles, so frequent passes are wasted.
YOUNG_OBJECTS = 100_000

# How `kill`, a job scheduler or a closed terminal asks a process to end. Windows has no SIGHUP.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
