"""Builds a folder of sources with the derivatives that its `commands` file asks for, and runs it."""
import shlex
import shutil
from pathlib import Path

from .tools import BUILDS, STRICT, SUPPORT, Failure, Tools, make_folder, require_same_output, run

COMMANDS = "commands"
SIGNATURES = "signatures.h"
EXPECTED_OUTPUT = "expected-output"


def obey_commands(folder: Path, tools: Tools) -> list[Path]:
    """Returns the files generated, having deleted the sources that they replace."""
    generated: list[Path] = []
    for line in (folder / COMMANDS).read_text().splitlines():
        match shlex.split(line, comments=True):
            case ["adjoin", *arguments]:
                generated += tools.generate(arguments, folder)
            case ["rm", *names]:
                for name in names:
                    (folder / name).unlink()
            case [word, *_]:
                raise Failure(f"unknown command '{word}'")
    return [path for path in dict.fromkeys(generated) if path.exists()]


def check(case: Path, tools: Tools, scratch: Path) -> None:
    folder = shutil.copytree(case, scratch / "sources")
    generated = obey_commands(folder, tools)
    written_by_hand = [path for path in sorted(folder.glob("*.c")) if path not in generated]
    # With the prototypes in sight, the compiler refuses a definition that differs from one.
    signatures = ["-include", str(folder / SIGNATURES)] if (folder / SIGNATURES).exists() else []
    for build, build_flags in BUILDS.items():
        flags = [*build_flags, "-pthread"]
        target = make_folder(scratch / build)
        objects = [tools.compile_generated(source, flags + signatures, target) for source in generated]
        objects += [tools.compile(source, [*flags, *STRICT, *tools.cflags, f"-I{SUPPORT}"], target)
                    for source in written_by_hand]
        output = run([tools.link(objects, flags, target / "program")], target)
        if (folder / EXPECTED_OUTPUT).exists():
            require_same_output(output, (folder / EXPECTED_OUTPUT).read_text(), f"the {build} build")
