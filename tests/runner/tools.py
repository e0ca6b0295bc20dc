"""Runs adjoin, the C compiler and the programs that they make."""
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

SUPPORT = Path(__file__).resolve().parent.parent / "support"
SECONDS_BEFORE_HUNG = 300
LINES_REPORTED = 25

STRICT = ["-Wall", "-Wextra", "-Werror"]
# For sources that may be in any style. Clang takes these old ones for errors.
LENIENT = ["-w", "-Wno-implicit-int", "-Wno-implicit-function-declaration"]
# Generated code is built both ways: to catch faults of memory, and as users who want speed build it.
BUILDS = {
    "sanitized": ["-O2", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
                  "-DADJOIN_CHECK_WORKSPACE"],
    "native": ["-O3", "-march=native"],
}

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


@dataclass(frozen=True)
class Tools:
    adjoin: Path
    cc: list[str]
    cflags: list[str]
    libs: list[str]
    seed: str

    @staticmethod
    def find(adjoin: Path, cc: str, seed: str) -> "Tools":
        cflags, libs = (shlex.split(run([adjoin, option], Path.cwd())) for option in ("-cflags", "-libs"))
        return Tools(adjoin, shlex.split(cc), cflags, libs, seed)

    def generate(self, arguments: Iterable[Word], folder: Path) -> list[Path]:
        """Runs adjoin, and returns the files that it wrote."""
        said = run([self.adjoin, "-verify", *arguments], folder)
        prefix = "@@ Created file "
        written = [folder / line.removeprefix(prefix) for line in said.splitlines() if line.startswith(prefix)]
        if not written:
            raise Failure("adjoin succeeded, but wrote nothing")
        return written

    def compile(self, source: Path, flags: Iterable[Word], folder: Path) -> Path:
        """Returns an object file in `folder`, which may not hold another from a source of that name."""
        target = folder / f"{source.stem}.o"
        run([*self.cc, "-std=gnu11", *flags, "-c", source, "-o", target], folder)
        return target

    def compile_generated(self, source: Path, flags: Iterable[Word], folder: Path) -> Path:
        return self.compile(source, [*flags, *STRICT, *self.cflags], folder)

    def link(self, objects: Iterable[Path], flags: Iterable[Word], program: Path) -> Path:
        run([*self.cc, *flags, *objects, *self.libs, "-o", program], program.parent)
        return program


def make_folder(path: Path) -> Path:
    path.mkdir(parents=True)
    return path
