- id: reqlens-check
  name: reqlens check
  description: Fail if links are suspect or broken, or requirements lack code.
  entry: reqlens check
  language: python
  # A link has two sides, and either may be in a file that the commit does not touch.
  pass_filenames: false
  always_run: true
