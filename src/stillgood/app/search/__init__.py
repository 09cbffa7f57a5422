"""`recall`: one search over the records and the journal."""
