"""Checks that a whole program, printed back directly or through IR text, compiles without warnings and does the same."""
from pathlib import Path

from .tools import BUILDS, LENIENT, Tools, make_folder, require_same_output, run

# Contraction into fused multiply-adds depends on how expressions are grouped into statements.
EXACT = ["-ffp-contract=off"]


def check(case: Path, tools: Tools, scratch: Path) -> None:
    folder = make_folder(scratch / "original")
    wanted = run([tools.link([tools.compile(case, LENIENT + EXACT, folder)], [], folder / "program")], folder)

    [ir_text] = tools.generate(["-p", "-outputlanguage", "ir", case], scratch)
    flags = BUILDS["sanitized"] + EXACT
    for route, source in {"direct": case, "through-ir": ir_text}.items():
        folder = make_folder(scratch / route)
        objects = [tools.compile_generated(path, flags, folder) for path in tools.generate(["-p", source], folder)]
        require_same_output(run([tools.link(objects, flags, folder / "program")], folder), wanted, f"the {route} print")
