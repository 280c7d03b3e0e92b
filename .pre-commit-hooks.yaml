- id: citevault-check
  name: citevault check
  description: Fail if the evidence for a pinned statement has changed.
  entry: citevault check
  language: python
  # pre-commit passes no deleted file, and a deleted source is a change too.
  pass_filenames: false
  always_run: true
