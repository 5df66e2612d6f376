"""`make test THOROUGH=1` adds the tests marked `slow`, and makes others repeat themselves more often."""

import os

THOROUGH = bool(os.environ.get("THOROUGH"))


def repeats(quick, *, thorough):
    return thorough if THOROUGH else quick
