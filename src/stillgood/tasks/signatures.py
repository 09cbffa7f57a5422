"""SSH signatures, made and checked by ssh-keygen."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from stillgood.model.errors import RefusedError, StillgoodError

# A signature that was made for git, or for anything else, does not count here.
NAMESPACE = "stillgood-approval"


def sign(message: str, key: str) -> str:
    """As one line."""
    signed = _keygen("sign", "-n", NAMESPACE, "-f", key, stdin=message)
    if signed.returncode:
        raise StillgoodError(f"ssh-keygen could not sign with {key}: {signed.stderr.strip()}")
    return "".join(line for line in signed.stdout.splitlines() if not line.startswith("-----"))


def signer_of(message: str, signature: str, allowed_signers: str) -> str:
    """Who signed, by the name that the file of allowed signers has for their key."""
    with _armoured(signature) as file:
        names = _keygen("find-principals", "-s", file, "-f", allowed_signers).stdout.splitlines()
        if not names:
            raise RefusedError("its key is not among the allowed signers, or has expired")
        for name in names:
            arguments = ("-n", NAMESPACE, "-s", file, "-f", allowed_signers, "-I", name)
            if _keygen("verify", *arguments, stdin=message).returncode == 0:
                return name
    raise RefusedError("its signature is not for this text")


@contextmanager
def _armoured(signature: str) -> Iterator[str]:
    import tempfile  # here, as a session's start loads this module and seldom has a signature to check
    import textwrap

    with tempfile.TemporaryDirectory(prefix="stillgood-") as folder:
        path = os.path.join(folder, "signature")
        lines = [
            "-----BEGIN SSH SIGNATURE-----",
            *textwrap.wrap(signature),
            "-----END SSH SIGNATURE-----",
            "",
        ]
        with open(path, "wb") as file:
            file.write("\n".join(lines).encode("utf-8", "replace"))
        yield path


def _keygen(*arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            ["ssh-keygen", "-Y", *arguments], input=stdin, capture_output=True, text=True, errors="replace"
        )
    except FileNotFoundError:
        raise RefusedError("ssh-keygen was not found; install OpenSSH 8.2 or later") from None
