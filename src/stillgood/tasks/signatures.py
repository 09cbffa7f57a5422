"""SSH signatures, made and checked by ssh-keygen."""

import subprocess
import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory

from stillgood.model.errors import RefusedError, StillgoodError

# A signature that was made for git, or for anything else, does not count here.
NAMESPACE = "stillgood-approval"

# As git's user.signingkey names a key that is in an agent.
_LITERAL_KEY = ("key::", "ssh-")


def sign(message: str, key: str) -> str:
    """As one line. `key` is a file, or a public key written out."""
    with TemporaryDirectory(prefix="stillgood-") as folder:
        file = Path(key).expanduser()
        if key.startswith(_LITERAL_KEY) and not file.is_file():
            file = _written(folder, "key.pub", key.removeprefix("key::"))
        # Not on stdin: unless that is the terminal, a desktop's ssh-keygen wants a window for the passphrase.
        signed = _keygen("sign", "-n", NAMESPACE, "-f", file, _written(folder, "message", message))
        if signed.returncode:
            cause = signed.stderr.strip().rpartition("\n")[2]
            raise StillgoodError(f"ssh-keygen could not sign with {key}: {cause}")
        lines = Path(folder, "message.sig").read_text("ascii").splitlines()
    return "".join(line for line in lines if not line.startswith("-----"))


def signer_of(message: str, signature: str, allowed_signers: str) -> str:
    """Who signed, by the name that the text of the allowed signers has for their key."""
    armoured = ["-----BEGIN SSH SIGNATURE-----", *textwrap.wrap(signature), "-----END SSH SIGNATURE-----"]
    with TemporaryDirectory(prefix="stillgood-") as folder:
        signers = _written(folder, "signers", allowed_signers.replace("\r\n", "\n"))
        given = ("-f", signers, "-s", _written(folder, "signature", "\n".join(armoured) + "\n"))
        flaw = "its key is not among the allowed signers, or has expired"
        for name in _keygen("find-principals", *given, stdin="").stdout.splitlines():
            verified = _keygen("verify", "-n", NAMESPACE, "-I", name, *given, stdin=message)
            if verified.returncode == 0:
                return name
            if "not permitted for use in signature namespace" in verified.stderr:
                flaw = f"the allowed signers limit its key to other namespaces than {NAMESPACE}"
            else:
                flaw = "its signature is not for this text"
    raise RefusedError(flaw)


def _written(folder: str, name: str, text: str) -> Path:
    path = Path(folder, name)
    path.write_bytes(text.encode("utf-8", "replace"))
    return path


def _keygen(*arguments: str | Path, stdin: str | None = None) -> subprocess.CompletedProcess[str]:
    command = ["ssh-keygen", "-Y", *arguments]
    try:
        return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", errors="replace")
    except FileNotFoundError:
        raise RefusedError("ssh-keygen was not found; install OpenSSH 8.2 or later") from None
