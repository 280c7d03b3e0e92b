"""Read the files of word processors: DOCX, DOC, ODT and RTF.

Each format has a reader of its name, which gives the `content` of a file. `writing` turns that
into Markdown, so that a document reads the same in whichever format it was saved.
"""
