"""Hashes over runs of tokens, built so that finding a run by its hash takes one pass."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, compress

from stillgood.checks.anchors.fingerprint import SAMPLE_DIGITS, clue_for
from stillgood.repo.syntax.code import LAYOUT, Tokens
from stillgood.repo.syntax.reader import read_code

WORD = re.compile(r"\w+")

_MODULUS = 2**61 - 1
_BASE = 0x1F3D5B79A2C4E687
_CONTEXT_TOKENS = 6
_CONTEXT_RANGE = 16**6
_SAMPLES = 16
_CLUES = 3


class HashedTokens:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._values = [zlib.crc32(text.encode("utf-8", "replace")) + 1 for text in tokens.texts]
        self._prefixes = _prefix_hashes(self._values)

    def digest(self, runs: Iterable[range]) -> int:
        """A polynomial hash of the runs joined together."""
        digest = 0
        for run in runs:
            shift = pow(_BASE, len(run), _MODULUS)
            digest = ((digest - self._prefixes[run.start]) * shift + self._prefixes[run.stop]) % _MODULUS
        return digest

    def find(self, digest: int, size: int) -> list[range]:
        windows = enumerate(_window_hashes(self._prefixes, size))
        return [range(start, start + size) for start, window in windows if window == digest]

    def before(self, position: int) -> int:
        """A hash of the few tokens before a position, separators aside."""
        return self._contexts[self._ranks[position]]

    def after(self, position: int) -> int:
        return self._contexts[self._ranks[position] + _CONTEXT_TOKENS]

    def samples(self, runs: Iterable[range], skip: str = "") -> tuple[int, ...]:
        """An even, repeatable choice among the triples in the runs, leaving out those with `skip`."""
        chosen = {
            self._triples[position]
            for run in runs
            for position in run[:-2]
            if skip not in self.tokens.texts[position : position + 3]
        }
        return tuple(dict.fromkeys(_sample(triple) for triple in sorted(chosen - {0})))[:_SAMPLES]

    def hits(self, samples: tuple[int, ...], run: range) -> list[tuple[int, int]]:
        """Each position in a run at which one of the samples occurs, with that sample."""
        wanted = set(samples)
        triples = enumerate(self._triples[run.start : max(run.start, run.stop - 2)], run.start)
        return [
            (position, _sample(triple))
            for position, triple in triples
            if triple and _sample(triple) in wanted
        ]

    def clues(self, runs: Iterable[range]) -> tuple[int, ...]:
        """The words of the runs that are rarest in this file, and so likely to be rare in others."""
        counts = self._word_counts
        text = " ".join(text for run in runs for text in self.tokens.texts[run.start : run.stop])
        words = sorted(counts.keys() & WORD.findall(text), key=lambda word: (counts[word], -len(word), word))
        return tuple(clue_for(word) for word in words[:_CLUES])

    @cached_property
    def _is_solid(self) -> list[bool]:
        return [text not in LAYOUT and text != "," for text in self.tokens.texts]

    @cached_property
    def _ranks(self) -> list[int]:
        """How many tokens that are not separators come before each position."""
        return list(accumulate(self._is_solid, initial=0))

    @cached_property
    def _contexts(self) -> list[int]:
        """The hash of the tokens that lead up to each rank. Zeros stand for what lies beyond the file."""
        padding = [0] * _CONTEXT_TOKENS
        prefixes = _prefix_hashes([*padding, *compress(self._values, self._is_solid), *padding])
        return [digest % _CONTEXT_RANGE for digest in _window_hashes(prefixes, _CONTEXT_TOKENS)]

    @cached_property
    def _triples(self) -> list[int]:
        """The hash of the three tokens from each position; 0 for bare punctuation, which all code shares."""
        values = self._values
        wordy = [WORD.search(text) is not None for text in self.tokens.texts]
        return [
            ((values[at] * _BASE + values[at + 1]) * _BASE + values[at + 2]) * _BASE % _MODULUS
            if wordy[at] or wordy[at + 1] or wordy[at + 2]
            else 0
            for at in range(len(values) - 2)
        ]

    @cached_property
    def _word_counts(self) -> Counter[str]:
        return Counter(WORD.findall(self.tokens.source))


class HashedCode:
    def __init__(self, path: str, text: str) -> None:
        self.syntax = read_code(path, text)
        self.tokens = HashedTokens(self.syntax.tokens)
        self.comments = HashedTokens(self.syntax.comments)


def _prefix_hashes(values: list[int]) -> list[int]:
    return list(accumulate(values, lambda digest, value: (digest * _BASE + value) % _MODULUS, initial=0))


def _window_hashes(prefixes: list[int], size: int) -> list[int]:
    shift = pow(_BASE, size, _MODULUS)
    return [(tail - head * shift) % _MODULUS for head, tail in zip(prefixes, prefixes[size:], strict=False)]


def _sample(triple: int) -> int:
    # The low digits, because the high ones decided which triples were chosen.
    return triple % (1 << 4 * SAMPLE_DIGITS)
