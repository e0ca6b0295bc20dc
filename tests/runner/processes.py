"""Runs commands, and turns what goes wrong into the failure of a case."""
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

SECONDS_BEFORE_HUNG = 300
LINES_REPORTED = 25

Word = str | Path


class Failure(Exception):
    """A case has failed, for the reason given."""


def attempt(command: Sequence[Word], folder: Path, text: str = "") -> subprocess.CompletedProcess[str]:
    """Runs a command to its end, whatever its status."""
    try:
        return subprocess.run(command, cwd=folder, input=text, text=True, errors="replace", capture_output=True,
                              timeout=SECONDS_BEFORE_HUNG, check=False)
    except subprocess.TimeoutExpired:
        raise Failure(f"{shlex.join(map(str, command))} did not end") from None


def run(command: Sequence[Word], folder: Path, text: str = "") -> str:
    """The standard output of a command that must succeed."""
    done = attempt(command, folder, text)
    if done.returncode:
        lines = (done.stderr or done.stdout).splitlines()[:LINES_REPORTED]
        raise Failure("\n".join([f"status {done.returncode} from {shlex.join(map(str, command))}", *lines]))
    return done.stdout


def require_same_output(got: str, wanted: str, what: str) -> None:
    if got == wanted:
        return
    got_lines, wanted_lines = got.split("\n") + ["(the end)"], wanted.split("\n") + ["(the end)"]
    number, line, other = next((i, a, b) for i, (a, b) in enumerate(zip(got_lines, wanted_lines), 1) if a != b)
    raise Failure(f"line {number} of the output of {what} is {line!r}, not {other!r}")


def make_folder(path: Path) -> Path:
    path.mkdir(parents=True)
    return path
