"""Mask the credentials that release 0.1.0 let into a vault. This happens once. Start in `task`.

1. `originals` masks the retained text of sources, and so learns the secrets and the new digests.
2. `rows` replaces both in every other row, with the help of `replacer`.
3. `copies` does the same in packs and kept files.

The files are rewritten before the database's one transaction commits. So after a crash, the next
opening learns the same secrets and finishes the work.
"""
