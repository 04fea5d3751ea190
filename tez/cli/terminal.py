"""Lines on the terminal: data on stdout, everything else on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tez.visible import visible

_QUIET_SECONDS = 1.5
_LOGGED_STEP = 25


def show(text: str = "") -> None:
    print(*map(visible, text.split("\n")), sep="\n", flush=True)


def tell(text: str = "") -> None:
    print(*map(visible, text.split("\n")), sep="\n", file=sys.stderr, flush=True)


@contextmanager
def progress_line(label: str) -> Iterator[Callable[[float], None]]:
    """Silent for quick work. A terminal gets one line that is redrawn, and a log gets a few."""
    label, is_live = visible(label), sys.stderr.isatty()
    quiet_until = time.monotonic() + _QUIET_SECONDS
    shown: int | None = None

    def report(done: float) -> None:
        nonlocal shown
        percent = int(100 * done)
        is_news = percent < 100 if shown is None else percent >= shown + (1 if is_live else _LOGGED_STEP)
        if is_news and time.monotonic() > quiet_until:
            shown = percent
            print(f"{label}: {percent}%", end="\r" if is_live else "\n", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if is_live and shown is not None:
            print(" " * len(f"{label}: 100%"), end="\r", file=sys.stderr, flush=True)
