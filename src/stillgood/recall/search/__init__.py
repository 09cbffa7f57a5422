"""Ranking records and events for a query. docs/search.md describes the scoring and how it was measured."""
