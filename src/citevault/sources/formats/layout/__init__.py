"""Turn positioned text, from a PDF page or from OCR, into headings, paragraphs and tables.

Start at `pages.write`. Its input is pages of runs (`runs.Page`), from `pdf.page` or `ocr`.
"""
