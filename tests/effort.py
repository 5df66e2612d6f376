"""How often a test repeats itself: a few times by default, and many with `make test THOROUGH=1`."""

import os


def repeats(quick, *, thorough):
    return thorough if os.environ.get("THOROUGH") else quick
