- id: stillgood
  name: stillgood check
  description: Check agents' instruction files and records against the code.
  language: python
  entry: stillgood check
  # A change to any file can make an unchanged instruction stale.
  pass_filenames: false
  always_run: true
