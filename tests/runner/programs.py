"""Builds a folder of sources with the derivatives that its `commands` file asks for, and runs it."""
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

from .fortran import is_fortran
from .processes import Failure, make_folder, require_same_output, run
from .tools import SUPPORT, Builder, Tools, is_source

COMMANDS = "commands"
DRIVER = "driver"
SIGNATURES = "signatures.h"
EXPECTED_OUTPUT = "expected-output"
EXPECTED_TEXT = "expected-text"


def obey_commands(folder: Path, tools: Tools) -> tuple[list[Path], list[str], list[str]]:
    """Deletes the sources that are replaced. Returns the files generated, the options for Fortran, and the libraries."""
    generated: list[Path] = []
    fortran_flags: list[str] = []
    libraries: list[str] = []
    for line in (folder / COMMANDS).read_text().splitlines():
        match shlex.split(line, comments=True):
            case ["adjoin", *arguments]:
                generated += tools.generate(arguments, folder)
            case ["rm", *names]:
                for name in names:
                    (folder / name).unlink()
            case ["fflags", *flags]:
                fortran_flags += flags
            case ["libs", *names]:
                libraries += names
            case [word, *_]:
                raise Failure(f"unknown command '{word}'")
    return [path for path in dict.fromkeys(generated) if path.exists()], fortran_flags, libraries


def require_text(folder: Path) -> None:
    """A line of the list is `FILE: text that it holds` or `FILE! text that it lacks`."""
    for name, sign, text in re.findall(r"^(\S+)([:!]) (.+)$", (folder / EXPECTED_TEXT).read_text(), re.M):
        if not (folder / name).exists():
            raise Failure(f"{name} was not written")
        if (text in (folder / name).read_text()) != (sign == ":"):
            raise Failure(f"{name} {'lacks' if sign == ':' else 'holds'} {text!r}")


def check(case: Path, tools: Tools, scratch: Path) -> None:
    folder = shutil.copytree(case, scratch / "sources")
    generated, fortran_flags, libraries = obey_commands(folder, tools)
    tools = replace(tools, libs=[*tools.libs, *libraries])
    if (folder / EXPECTED_TEXT).exists():
        require_text(folder)
    by_hand = [path for path in sorted(folder.iterdir()) if is_source(path) and path not in generated]
    if any(is_fortran(path) and path.stem == DRIVER for path in by_hand):
        by_hand.append(SUPPORT / "expectations.f90")
    originals = [path for path in sorted(case.iterdir()) if path.stem != DRIVER]
    fortran_flags += [f"-I{path}" for path in sorted(folder.glob("**/"))]
    builder = Builder.of(originals, [*generated, *by_hand], tools, scratch, ["-pthread", f"-I{SUPPORT}"], fortran_flags)
    # With the prototypes in sight, the compiler refuses a definition that differs from one.
    signatures = ["-include", str(folder / SIGNATURES)] if (folder / SIGNATURES).exists() else []
    for build in builder.builds:
        target = make_folder(scratch / build)
        objects = builder.compile(generated, by_hand, build, target, signatures)
        output = run([builder.link(objects, build, target)], target)
        if (folder / EXPECTED_OUTPUT).exists():
            require_same_output(output, (folder / EXPECTED_OUTPUT).read_text(), f"the {build} build")
