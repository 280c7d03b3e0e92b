"""Spreadsheet data: cell values, the tables that they form, and the data behind charts."""
