- id: reqlens-check
  name: reqlens check
  description: Fail if links are suspect or broken, or requirements lack code.
  entry: reqlens check --require-tracked
  language: python
  # Without these it would run in every installed hook, and fail a checkout.
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
  # A link has two sides, and either may be in a file that the commit does not touch.
  pass_filenames: false
  always_run: true
