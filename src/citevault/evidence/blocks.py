from typing import Literal

Syntax = Literal["markdown", "rst", "plain", "code", "data", "csv", "captions"]
