"""Checks that a whole program, printed back, compiles and does the same. C is also printed by way of IR text."""
from pathlib import Path

from .fortran import is_fortran
from .processes import make_folder, require_same_output, run
from .tools import Builder, Tools

# Contraction into fused multiply-adds depends on how expressions are grouped into statements.
EXACT = ["-ffp-contract=off"]


def check(case: Path, tools: Tools, scratch: Path) -> None:
    builder = Builder.of([case], [], tools, scratch, EXACT, [*EXACT, f"-I{case.parent}"])
    build = builder.builds[0]
    folder = make_folder(scratch / "original")
    wanted = run([builder.link([builder.compile_original(case, folder)], "native", folder)], folder)

    routes = {"direct": case}
    if not is_fortran(case):
        [routes["through-ir"]] = tools.generate(["-p", "-outputlanguage", "ir", case], scratch)
    for route, source in routes.items():
        folder = make_folder(scratch / route)
        objects = builder.compile(tools.generate(["-p", source], folder), [], build, folder)
        require_same_output(run([builder.link(objects, build, folder)], folder), wanted, f"the {route} print")
