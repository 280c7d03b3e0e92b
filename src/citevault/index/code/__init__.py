"""Find the lines of source code that answer a question, in files that the caller has read.

Start at `locate`. `question` reads what is asked, `files` chooses where to look, and `ranking`
scores the `candidates` there.
"""
