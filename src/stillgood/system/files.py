"""Reading text as people save it, and writing it so that a crash leaves the old or the new."""

from __future__ import annotations

import codecs
import os
import stat
import time

from stillgood.model.errors import BadFileError

MAX_DOCUMENT_BYTES = 4 * 1024 * 1024

_DRAFT = ".stillgood.tmp"
_DRAFT_SECONDS = 600  # after which a draft is abandoned, whoever has its writer's number now
_PAUSES_FOR_READERS = (0.01, 0.05, 0.2) if os.name == "nt" else ()
_tidied: set[str] = set()  # folders, each listed once however many files an import writes there

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Document:
    """A text file that can be saved again as it was. `text` keeps LF and CRLF; bare CR reads as LF."""

    def __init__(self, path: str, name: str = "", limit: int = MAX_DOCUMENT_BYTES) -> None:
        """`name` is how errors refer to the file."""
        self.path = path
        name = name or path
        found = os.stat(path)
        if not stat.S_ISREG(found.st_mode):
            raise BadFileError(name, "not a regular file", "Replace it with a text file.")
        if found.st_size > limit:
            raise BadFileError(name, f"larger than the limit of {limit >> 20} MB", "Shorten or split it.")
        with open(path, "rb") as file:
            content = file.read()
        self._mark, self._encoding = next(
            (pair for pair in _BYTE_ORDER_MARKS if content.startswith(pair[0])), (b"", "utf-8")
        )
        content = content[len(self._mark) :]
        try:
            self.text = content.decode(self._encoding)
        except UnicodeDecodeError:
            self.text = self._decode_legacy(content)
        if "\0" in self.text:
            raise BadFileError(name, "binary, not text", "Save it as UTF-8.")
        self._newline = "\n" if "\n" in self.text or "\r" not in self.text else "\r"
        self.text = self.text.replace(self._newline, "\n")

    def _decode_legacy(self, content: bytes) -> str:
        try:
            self._encoding = "cp1252"
            return content.decode(self._encoding)
        except UnicodeDecodeError:
            self._encoding = "latin-1"  # maps every byte, so the file can always be written back
            return content.decode(self._encoding)

    def can_hold(self, text: str) -> bool:
        """Whether its encoding has all these characters. `save` writes any other as `&#N;`."""
        return text.encode(self._encoding, "ignore").decode(self._encoding) == text

    def save(self, text: str) -> None:
        write(
            self.path,
            self._mark + text.replace("\n", self._newline).encode(self._encoding, "xmlcharrefreplace"),
        )
        self.text = text


def write(path: str, content: bytes | str, mode: int = 0o666, *, durable: bool = True) -> None:
    """Replace a file in one step, keeping its permissions and any symlink that points to it."""
    if os.path.islink(path):
        path = os.path.realpath(path)
    draft = _draft_for(path, content, mode, durable=durable)
    try:
        _replace(draft, path)
    except BaseException:
        remove(draft)
        raise
    if durable:
        _sync_folder_of(path)


def _replace(draft: str, path: str) -> None:
    # Windows refuses while another hook, or a virus scanner, is reading the file.
    for pause in _PAUSES_FOR_READERS:
        try:
            return os.replace(draft, path)
        except PermissionError:
            time.sleep(pause)
    return os.replace(draft, path)


def _sync_folder_of(path: str) -> None:
    """A file's name is part of its folder. Windows and some network file systems cannot sync one."""
    try:
        folder = os.open(os.path.dirname(path), os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError:
        pass


def create(path: str, content: bytes | str, mode: int = 0o666) -> bool:
    """Write a new file in one step. False if there is one already, which is left as it is."""
    from stillgood.system.locks import locked_folder

    if os.path.lexists(path):
        return False
    draft = _draft_for(path, content, mode, durable=True)
    try:
        with locked_folder(os.path.dirname(path)):
            if os.path.lexists(path):
                return False
            os.rename(draft, path)
    except FileExistsError:  # on Windows, which has no such lock and needs none
        return False
    finally:
        remove(draft)
    _sync_folder_of(path)
    return True


def _draft_for(path: str, content: bytes | str, mode: int, *, durable: bool) -> str:
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    if durable:
        remove_abandoned_drafts(folder)
    draft = f"{path}.{os.getpid()}-{time.monotonic_ns()}{_DRAFT}"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if os.path.exists(path):
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
            file.write(content.encode() if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
    except BaseException:
        remove(draft)
        raise
    return draft


def remove_abandoned_drafts(folder: str) -> None:
    """Delete what killed writers left in a folder."""
    if folder in _tidied:
        return
    _tidied.add(folder)
    for name in names_in(folder):
        writer = name.removesuffix(_DRAFT).rpartition(".")[2].partition("-")[0]
        if name.endswith(_DRAFT) and writer.isdecimal():
            draft = os.path.join(folder, name)
            if _has_ended(int(writer)) or time.time() - modified(draft) > _DRAFT_SECONDS:
                remove(draft)


def _has_ended(process: int) -> bool:
    if os.name == "nt":  # where signal 0 is not a mere question
        return False
    try:
        os.kill(process, 0)
    except (OSError, OverflowError) as error:
        return not isinstance(error, PermissionError)
    return False


def read(path: str) -> str | None:
    """A small UTF-8 file of our own or git's, or None if there is none."""
    try:
        with open(path, "rb") as file:
            return file.read().decode("utf-8", "replace")
    except (FileNotFoundError, NotADirectoryError):
        return None


def remove(path: str) -> None:
    try:  # noqa: SIM105 - contextlib is not worth its import on the hook's path
        os.unlink(path)
    except FileNotFoundError:
        pass


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def modified(path: str) -> float:
    """When a file was last written; 0 if there is none."""
    try:
        return os.lstat(path).st_mtime
    except OSError:
        return 0.0


def signature(path: str) -> str:
    """Changes whenever the file does, also when it is replaced by one of the same size and age."""
    try:
        found = os.stat(path)
    except OSError:
        return ""
    return f"{found.st_mtime_ns}:{found.st_ctime_ns}:{found.st_size}:{found.st_ino}"
