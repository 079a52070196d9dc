"""What the probes of blindspots call. Each probed file runs this text itself, with LOG set."""

from __future__ import annotations

import builtins
from os import O_APPEND, O_CREAT, O_WRONLY, close, open, write  # bound now, since a test may patch them

known: set[tuple[int, int]] = set()


def seen(probe: int, branches: int) -> int:
    if (probe, branches) not in known:
        known.add((probe, branches))
        log = open(globals()["LOG"], O_WRONLY | O_APPEND | O_CREAT, 0o600)
        write(log, b"%d %d\n" % (probe, branches))
        close(log)
    return branches


vars(builtins).setdefault("_plumbline_seen", seen)
