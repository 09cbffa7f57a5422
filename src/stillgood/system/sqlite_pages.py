"""Reading rows straight from the pages of a SQLite file that SQLite itself refuses.

SQLite finds a row through the schema and a tree, so one lost page hides thousands of sound rows.
This takes each page alone. The layout is that of https://www.sqlite.org/fileformat2.html.
"""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

MAGIC = b"SQLite format 3\0"
HEADER_BYTES = 100

_DEFAULT_PAGE_BYTES = 4096
_TABLE_LEAF, _INDEX_LEAF, _INDEX_BRANCH = 13, 10, 2
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_FLOAT, _FIRST_STRING = 7, 12


class Row(NamedTuple):
    rowid: int | None  # None in an index, and in a table WITHOUT ROWID
    values: tuple[Any, ...]

    def is_like(self, *types: Any) -> bool:
        """A page does not say whose it is, so a row is known by the types of its columns."""
        return len(types) == len(self.values) and all(map(isinstance, self.values, types))


def user_version(content: bytes) -> int:
    """0 if the header is lost."""
    return int.from_bytes(content[60:64]) if content.startswith(MAGIC) else 0


def rows_in(content: bytes) -> Iterator[Row]:
    size = int.from_bytes(content[16:18])
    size = 65536 if size == 1 else size
    if not content.startswith(MAGIC) or size < 512 or size.bit_count() != 1:
        size = _DEFAULT_PAGE_BYTES
    for start in range(0, len(content), size):
        page = content[start : start + size]
        header = page[0 if start else HEADER_BYTES :]
        if len(page) < size or header[0] not in (_TABLE_LEAF, _INDEX_LEAF, _INDEX_BRANCH):
            continue
        pointers = header[12 if header[0] == _INDEX_BRANCH else 8 :][: 2 * int.from_bytes(header[3:5])]
        for (offset,) in dict.fromkeys(struct.iter_unpack(">H", pointers)):
            try:
                yield _row(content, page, header[0], offset)
            except (ValueError, IndexError, struct.error):
                continue


def _row(content: bytes, page: bytes, kind: int, offset: int) -> Row:
    length, offset = _varint(page, offset + (4 if kind == _INDEX_BRANCH else 0))
    rowid = None
    if kind == _TABLE_LEAF:
        rowid, offset = _varint(page, offset)
    size = len(page)
    local = _bytes_on_page(length, size, kind)
    payload = bytearray(page[offset : offset + local])
    following = int.from_bytes(page[offset + local : offset + local + 4])
    while len(payload) < length:
        overflow = content[(following - 1) * size : following * size]
        if len(overflow) < size or length > len(content):
            raise ValueError("the rest of the row is lost")
        following = int.from_bytes(overflow[:4])
        payload += overflow[4:]
    return Row(rowid, tuple(_values(bytes(payload[:length]))))


def _bytes_on_page(length: int, size: int, kind: int) -> int:
    most = size - 35 if kind == _TABLE_LEAF else (size - 12) * 64 // 255 - 23
    if length <= most:
        return length
    least = (size - 12) * 32 // 255 - 23
    filling = least + (length - least) % (size - 4)
    return filling if filling <= most else least


def _values(payload: bytes) -> Iterator[Any]:
    header_end, offset = _varint(payload, 0)
    start = header_end
    while offset < header_end:
        code, offset = _varint(payload, offset)
        if code in _CONSTANTS:
            yield _CONSTANTS[code]
            continue
        length = (code - _FIRST_STRING) // 2 if code >= _FIRST_STRING else _INTEGER_BYTES.get(code, 8)
        field, start = payload[start : start + length], start + length
        if code in _INTEGER_BYTES:
            yield int.from_bytes(field, signed=True)
        elif code == _FLOAT:
            yield struct.unpack(">d", field)[0]
        else:
            yield field.decode() if code % 2 else field
    if start != len(payload):
        raise ValueError("the columns do not add up to the row")


def _varint(content: bytes, offset: int) -> tuple[int, int]:
    """The number, and where it ends. None of ours needs the ninth byte."""
    number = 0
    for end in range(offset, offset + 8):
        number = number << 7 | content[end] & 0x7F
        if content[end] < 0x80:
            return number, end + 1
    raise ValueError("too large a number")
