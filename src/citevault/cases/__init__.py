"""Investigations: one model answers a frozen question, and a second one gives a verdict on that.

Start in `api.py`. A new case goes through `snapshot_sources`, `open_case`, `start` and
`run_roles`, and `load_views` reads it back. The "constructor" role writes the answer, called the
"candidate", and the "verifier" role writes the verdict. An output is "adopted" when it has passed
`validate_output` and is stored with the case.

For a diff, `diffs` takes each file whole, `whole_patch` and `related_code` find the parts that bear
on its changes, and `fit_diff` keeps those that there is room for.
"""
