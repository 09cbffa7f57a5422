"""Recognises the checks in a shell command (`detect`), and judges how they ended (`judge`).

`detect` runs on every tool call and `judge` only on a match, so nothing is imported here.
"""
