"""Gets plan text out of a DataFrame, through public PySpark calls that do not run the query."""

from __future__ import annotations

import functools
import io
import re
import sys
import threading
from collections.abc import Callable
from typing import Any, Protocol, TextIO, cast

from ._binary import PlanlintError


class DataFrame(Protocol):
    """A classic or a Spark Connect DataFrame."""

    def explain(self, *, mode: str) -> None: ...


class StreamingQuery(Protocol):
    """What `writeStream.start()` returns."""

    def explain(self, extended: bool = ...) -> None: ...

    def awaitTermination(self) -> object: ...


_swapping_stdout = threading.RLock()
_this_thread = threading.local()


class _Router:
    """Stands in for sys.stdout. Keeps what a capturing thread prints, and passes on what other threads print."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()

    def __getattr__(self, name: str) -> Any:
        return getattr(getattr(_this_thread, "captured", None) or self._stream, name)


# print() in older Pythons crashes if sys.stdout is freed under it, so a router has to outlive its use.
_router_for = functools.lru_cache(maxsize=8)(_Router)


def _printed_by(call: Callable[[], None]) -> str:
    with _swapping_stdout:
        original = sys.stdout
        sys.stdout = router = cast(TextIO, _router_for(original))
        _this_thread.captured = captured = io.StringIO()
        try:
            call()
        finally:
            _this_thread.captured = None
            if sys.stdout is router:
                sys.stdout = original
    return captured.getvalue()


def explain(df: DataFrame, mode: str) -> str:
    if not callable(getattr(df, "explain", None)):
        raise TypeError(f"expected a Spark DataFrame, not {type(df).__name__}; for files, use planlint.check_paths")
    return _printed_by(lambda: df.explain(mode=mode))


def plan_of_last_batch(query: StreamingQuery) -> str:
    plan = _printed_by(query.explain)
    if "== Physical Plan ==" not in plan:
        raise PlanlintError("the stream has not planned a batch yet; wait for its first, or check its DataFrame")
    return plan


def plan_with_estimates(df: DataFrame) -> str:
    """The formatted plan, directly after the logical plan that carries Spark's size estimates."""
    estimates, found, _ = explain(df, "cost").partition("\n== Physical Plan ==\n")
    return (estimates + "\n" if found else "") + explain(df, "formatted")


def session_threshold(df: Any) -> str | None:
    """The session's broadcast threshold, unless broadcasts are off or the setting cannot be read."""
    try:
        size: str = df.sparkSession.conf.get("spark.sql.autoBroadcastJoinThreshold")
    except Exception:  # managed services hide settings, each with an error of its own
        return None
    return size if re.match(r"\s*0*[1-9]", size or "") else None
