"""`typing.NamedTuple` for the hooks. Importing `typing` would add a tenth to a prompt."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple
else:
    from collections import namedtuple

    class _FromAnnotations(type):
        def __new__(cls, name, bases, members):
            declared = super().__new__(cls, name, bases, members)
            if not bases:  # NamedTuple itself
                return declared
            fields = declared.__annotations__
            base = namedtuple(name, fields, defaults=[members[field] for field in fields if field in members])
            methods = {key: member for key, member in members.items() if key not in fields}
            return type(name, (base,), {**methods, "__slots__": ()})

    class NamedTuple(metaclass=_FromAnnotations):
        pass


__all__ = ["NamedTuple"]
