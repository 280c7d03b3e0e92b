"""Find the lines of source code that answer a question, in files that the caller has read.

Start at `locate`. `question` reads what is asked, and `ranking` scores definitions against it.
"""
