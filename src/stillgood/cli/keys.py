"""Single keys from the terminal. On POSIX, `click.getchar` loses one that is pressed too soon."""

import os
import sys

if sys.platform == "win32":
    import msvcrt

    import click

    def discard_typed() -> None:
        while msvcrt.kbhit():
            msvcrt.getwch()

    def read_key() -> str:
        return click.getchar()

else:
    import termios
    import tty

    def discard_typed() -> None:
        """Before something new is shown, so that no key answers what the user has not seen."""
        termios.tcflush(sys.stdin, termios.TCIFLUSH)

    def read_key() -> str:
        """An arrow key or a paste comes as several characters. Empty at the end of input."""
        mode = termios.tcgetattr(sys.stdin)
        try:
            tty.setcbreak(sys.stdin, termios.TCSANOW)
            return os.read(sys.stdin.fileno(), 4096).decode("utf-8", "replace").replace("\x04", "")
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSANOW, mode)
