"""Checks that a whole program, read and printed back, compiles without warnings and does the same."""
from pathlib import Path

from .tools import BUILDS, LENIENT, Tools, make_folder, require_same_output, run

# Contraction into fused multiply-adds depends on how expressions are grouped into statements.
EXACT = ["-ffp-contract=off"]


def check(case: Path, tools: Tools, scratch: Path) -> None:
    folder = make_folder(scratch / "original")
    wanted = run([tools.link([tools.compile(case, LENIENT + EXACT, folder)], [], folder / "program")], folder)

    folder = make_folder(scratch / "printed")
    flags = BUILDS["sanitized"] + EXACT
    objects = [tools.compile_generated(source, flags, folder) for source in tools.generate(["-p", case], folder)]
    require_same_output(run([tools.link(objects, flags, folder / "program")], folder), wanted, "the printed program")
