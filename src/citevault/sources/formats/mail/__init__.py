"""Read mail. `mime` and `outlook` each give a `Message`, which `writing` turns into text.

Start at `extract` in `mail_file`.
"""
