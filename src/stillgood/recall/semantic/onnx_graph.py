"""Writing an ONNX file. So little of the format is needed that it does not justify the `onnx` package.

The numbers are the fields' numbers in onnx.proto.
"""

import struct
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

FLOAT = 1
_ELEMENT_TYPES = {"float32": FLOAT, "int8": 3, "int64": 7, "float16": 10}
_FLOAT_ATTRIBUTE, _INTEGER_ATTRIBUTE = 1, 2
_FILE_VERSION = 8
_OPERATOR_SETS = {"": 17, "com.microsoft": 1}


class Graph:
    """Values are known by name. Each method returns the name of the value that it adds."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def input(self, name: str) -> str:
        self._parts.append(_field(11, _declaration(name, "int64")))
        return name

    def constant(self, array: NDArray[Any]) -> str:
        name = self._new_name()
        shape = b"".join(_field(1, size) for size in array.shape)
        content = _field(2, _ELEMENT_TYPES[array.dtype.name]) + _field(8, name) + _field(9, array.tobytes())
        self._parts.append(_field(5, shape + content))
        return name

    def apply(self, operator: str, inputs: Sequence[str], **attributes: float) -> str:
        name = self._new_name()
        domain, _, operator = operator.rpartition(".")
        node = [
            *(_field(1, each) for each in inputs),
            _field(2, name),
            _field(4, operator),
            _field(7, domain),
        ]
        node += [_field(5, _attribute(*pair)) for pair in attributes.items()]
        self._parts.append(_field(1, b"".join(node)))
        return name

    def to_bytes(self, output: str) -> bytes:
        graph = b"".join([*self._parts, _field(2, "model"), _field(12, _declaration(output, "float32"))])
        sets = [_field(8, _field(1, name) + _field(2, version)) for name, version in _OPERATOR_SETS.items()]
        return b"".join([_field(1, _FILE_VERSION), *sets, _field(7, graph)])

    def _new_name(self) -> str:
        return f"v{len(self._parts)}"


def _declaration(name: str, element_type: str) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _ELEMENT_TYPES[element_type])))


def _attribute(name: str, value: float) -> bytes:
    if isinstance(value, int):
        return _field(1, name) + _field(3, value) + _field(20, _INTEGER_ATTRIBUTE)
    return _field(1, name) + _varint(2 << 3 | 5) + struct.pack("<f", value) + _field(20, _FLOAT_ATTRIBUTE)


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    content = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
