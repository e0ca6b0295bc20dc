"""Checks that a whole program, printed back, compiles and does the same. C is also printed by way of IR text."""
from collections.abc import Sequence
from pathlib import Path

from .derivatives import AS_CXX
from .processes import make_folder, require_same_output, run
from .tools import Builder, Tools

# Contraction into fused multiply-adds depends on how expressions are grouped into statements.
EXACT = ["-ffp-contract=off"]


def check(case: Path, tools: Tools, scratch: Path) -> None:
    as_cxx = case.suffix == ".c" and AS_CXX in case.read_text(errors="replace") + tools.also
    builder = Builder.of([case], [Path("output.cpp")] * as_cxx, tools, scratch, EXACT, [*EXACT, f"-I{case.parent}"])
    build = builder.builds[0]
    folder = make_folder(scratch / "original")
    wanted = run([builder.link([builder.compile_original(case, folder)], "native", folder)], folder)

    routes: dict[str, Sequence[Path | str]] = {"direct": [case]}
    if case.suffix == ".c":
        routes["through-ir"] = tools.generate(["-p", "-outputlanguage", "ir", case], scratch)
    if as_cxx:
        routes["C++"] = ["-outputlanguage", "c++", case]
    for route, arguments in routes.items():
        folder = make_folder(scratch / route)
        objects = builder.compile(tools.generate(["-p", *arguments], folder), [], build, folder)
        require_same_output(run([builder.link(objects, build, folder)], folder), wanted, f"the {route} print")
