"""Read spreadsheets. `xlsx`, `xls` and `ods` fill in the sheets of `grid`, which writes them.

`side_by_side` and `tables` find the tables among the cells, with their titles and headers.
"""
