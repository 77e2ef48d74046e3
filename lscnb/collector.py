"""Settings of Python's garbage collector, for the processes that lscnb starts."""

import atexit
import functools
import gc


@functools.cache
def collect_rarely() -> None:
    """Search for cycles less often, and not at exit.

    The libraries and lexicons are millions of objects that live as long as the process. Searching
    them takes a quarter of the time of a process that only imports torch and transformers.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
