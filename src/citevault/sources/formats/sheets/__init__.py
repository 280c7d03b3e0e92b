"""Write spreadsheet data as text: cell `values`, the `tables` that they form, and `charts`."""
