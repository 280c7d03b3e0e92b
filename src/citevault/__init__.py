"""A local-first knowledge vault in which every statement cites the lines that it rests on.

Only the names in `__all__` are public. They are listed in `__init__.pyi`.
"""

import lazy_loader

# Each name is imported when first used, so that a command pays only for its own parts.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
