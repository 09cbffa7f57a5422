"""Attacking a plan from six angles, as far as code can."""
