"""The search index: passages, their terms and their vectors.

Start in `search`. `passages` writes the index, whose keywords `segments` lays out. `keywords` ranks
by BM25, and `embedding` computes the vectors. Each database has its own `vectors_*` module.
"""
