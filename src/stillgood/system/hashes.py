"""Hashes for the hooks. `hashlib` first loads OpenSSL, which takes longer than all their hashing."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hashlib import blake2b, sha1
else:
    try:  # as the standard library's `random` does
        from _blake2 import blake2b
        from _sha1 import sha1
    except ImportError:
        from hashlib import blake2b, sha1

__all__ = ["blake2b", "sha1"]
