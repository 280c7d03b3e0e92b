"""Read spreadsheets. `xlsx`, `xls` and `ods` fill in the sheets of `grid`, which writes them.

`values` follows number formats, and `tables` finds titles and headers. `charts` serves all formats.
"""
