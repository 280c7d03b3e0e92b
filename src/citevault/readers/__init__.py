"""Live sources, and the read-only operations that they offer.

Start in operation.py. register.py builds the registry from the readers in builtin/ and from
plug-ins, routing/ chooses the reads for a question, and execution/ makes them.
"""
