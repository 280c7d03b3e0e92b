"""Find the blocks of a text, with one scanner for each syntax. `parse` chooses among them.

The scanners go line by line. A citation needs only positions, and a full Markdown parse would cost
several times the rest of indexing.
"""
