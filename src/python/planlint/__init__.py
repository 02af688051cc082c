"""Find what is wasteful in Apache Spark plans. The rules are in the planlint binary, which this module runs."""

from ._binary import PlanlintError, find_binary
from ._check import assert_clean, check, check_paths
from ._report import Caller, Finding, Related, Report, Source, Unchecked
from ._snapshot import NotComparedWarning, assert_plan
from ._trace import trace

__all__ = [
    "Caller",
    "Finding",
    "NotComparedWarning",
    "PlanlintError",
    "Related",
    "Report",
    "Source",
    "Unchecked",
    "assert_clean",
    "assert_plan",
    "check",
    "check_paths",
    "find_binary",
    "trace",
]
