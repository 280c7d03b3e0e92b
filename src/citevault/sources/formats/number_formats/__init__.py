"""Write numbers and dates as the formats of cells and charts show them. Start at `values`."""
