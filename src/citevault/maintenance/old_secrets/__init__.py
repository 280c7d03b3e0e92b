"""Take out of a vault the credentials that release 0.1.0 let in. This happens once.

`originals` masks the retained text of sources, and so learns the secrets and the new digests.
`Replacer` carries both into whatever was made from that text: the other `rows`, and the `copies`
in packs and kept files. Those go first, and the database commits in one transaction, so after a
crash the next opening learns the same and goes on.
"""
