"""Turn positioned text, from a PDF page or from OCR, into headings, paragraphs and tables.

Start at `pages.write`. Its input is runs (`runs.Run`), which `text_layer` reads from a PDF page.
"""
