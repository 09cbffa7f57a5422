"""What the hooks use in place of heavy standard modules must behave like them."""

import hashlib
import json
import pickle
import random
import sys

import pytest

from stillgood.model.records import Anchor, Record
from stillgood.model.text import lines_holding
from stillgood.system import hashes, quick_json
from stillgood.system.caching import cached_property, remembered

SCALARS = [None, True, False, 0, -7, 10**30, 1.5, 1e-9, float("inf"), "", 'a"\\\n\0', "é😀", "\ud800"]


def some_value(chance, depth=3):
    items = [some_value(chance, depth - 1) for _ in range(chance.randrange(4) if depth else 0)]
    keyed = {str(chance.choice(SCALARS)): item for item in items}
    return chance.choice([chance.choice(SCALARS), items, tuple(items), keyed])


def test_json_is_read_and_written_as_the_standard_module_does_without_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "json", None)
    chance = random.Random(1)
    for value in (some_value(chance) for _ in range(500)):
        assert quick_json.dumps(value) == json.dumps(value)
        options = {"sort_keys": True, "ensure_ascii": False}
        assert quick_json.dumps(value, **options) == json.dumps(value, **options)
        text = json.dumps(value, indent=chance.choice([None, 2]), ensure_ascii=False) + "\r\n"
        assert quick_json.loads(text) == json.loads(text)


@pytest.mark.parametrize("text", ["", "{", '{"a": 1} x', '"\n"', "[1,]", "\ufeff1"])
def test_bad_json_raises_the_usual_error(text):
    with pytest.raises(json.JSONDecodeError):
        quick_json.loads(text)


def test_what_the_c_module_cannot_do_is_left_to_json(monkeypatch):
    assert quick_json.loads(" \n[1]") == [1]
    with pytest.raises(TypeError, match="not JSON serializable"):
        quick_json.dumps({1, 2})
    monkeypatch.setitem(sys.modules, "_json", None)
    assert quick_json.loads(quick_json.dumps({"a": [1]})) == {"a": [1]}


def test_the_hashes_are_those_of_hashlib():
    assert hashes.sha1(b"x", usedforsecurity=False).digest() == hashlib.sha1(b"x").digest()
    assert hashes.blake2b(b"x", digest_size=12).digest() == hashlib.blake2b(b"x", digest_size=12).digest()


def test_a_named_tuple_has_its_defaults_and_methods():
    anchor = Anchor("a.py")._replace(symbol="run")
    assert (anchor, str(anchor)) == (("a.py", "run", "", ""), "a.py#run")
    assert repr(anchor) == "Anchor(path='a.py', symbol='run', lines='', fingerprint='')"
    assert pickle.loads(pickle.dumps(anchor)) == anchor
    assert Record("id", "rule", "Title", "Text").is_binding
    with pytest.raises(AttributeError):
        anchor.other = 1


def test_lines_are_found_as_splitting_would_find_them():
    chance = random.Random(1)
    for _ in range(500):
        text, parts = "".join(chance.choices("abc\n", k=20)), chance.sample(["a", "bc", "cc", "abc"], 2)
        assert lines_holding(text, parts) == [
            line for line in text.split("\n") if any(p in line for p in parts)
        ]


def test_a_cached_property_is_worked_out_once_and_can_be_set():
    class Lazy:
        @cached_property
        def value(self):
            return object()

    lazy = Lazy()
    assert lazy.value is lazy.value is not Lazy().value
    lazy.value = 1
    assert lazy.value == 1


def test_the_result_that_was_used_longest_ago_is_dropped():
    calls = []
    recall = remembered(calls.append, 2)
    for letter in "abacab":
        recall(letter)
    assert calls == list("abcb")
