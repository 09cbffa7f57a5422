"""Markdown that people maintain: records, ADRs and handoffs."""
