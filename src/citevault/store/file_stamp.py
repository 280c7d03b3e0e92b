"""A cheap sign that a file has not changed since it was read."""

import os


def signature(status: os.stat_result) -> str:
    """Return a string that changes whenever the file does."""
    # The change time catches an edit that kept the size and put the modification time back.
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
