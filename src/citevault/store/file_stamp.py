"""A cheap sign that a file has not changed since it was read."""

import os

# File times are coarse, so a file this fresh could change again and keep them.
FRESH_SECONDS = 2


def signature(status: os.stat_result) -> str:
    """Return a string that changes whenever the file does."""
    # The change time catches an edit that kept the size and put the modification time back.
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
