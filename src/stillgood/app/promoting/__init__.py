"""Moving a record to where it does more good: planned first, so that all of it can be shown."""
