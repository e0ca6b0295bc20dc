"""Differentiates the derivatives of `top(x, y)` again, and has support/call_twice.c judge them.

An *order* such as `b_dv` names the two derivatives by the endings that they give `top`.
"""
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from . import fortran
from .derivatives import DRIVERS, Precision
from .processes import Failure, make_folder, run
from .tools import LENIENT, STRICT, SUPPORT, Tools

ASKED = re.compile(r"also to second order: ([\w ]+)")
OPTIONS = {"d": ["-tangent"], "b": ["-reverse"], "p": ["-reverse", "-plain"],
           "dv": ["-tangent", "-nbdirsmax", "2"], "bv": ["-reverse", "-nbdirsmax", "2"]}


def ending(mode: str) -> str:
    return "b" if mode == "p" else mode


@cache
def compile_driver(cc: tuple[str, ...], first: str, second: str, is_fortran: bool) -> Path:
    target = Path(DRIVERS.name) / f"call_twice_{first}_{second}_{is_fortran}.o"
    underscore = "_" * is_fortran
    macros = [f"-DFIRST=top_{first}{underscore}", f"-DSECOND=top_{first}_{second}{underscore}"]
    for name, mode in (("FIRST", first), ("SECOND", second)):
        macros += [f"-D{name}_IS_REVERSE={int(mode[0] == 'b')}", f"-D{name}_ROW={len(mode)}"]
    run([*cc, *macros, *["-DFORTRAN"] * is_fortran, "-c", SUPPORT / "call_twice.c", "-o", target], target.parent)
    return target


def build(sources: Sequence[Path], flags: Sequence[str], tools: Tools, folder: Path) -> list[Path]:
    """Without optimisation, since the first derivatives have been through that."""
    return [tools.fc.compile(source, [*tools.fc.lenient, *flags], folder) if fortran.is_fortran(source)
            else tools.compile_c(source, flags, folder) for source in fortran.in_module_order(sources)]


def check_orders(case: Path, tools: Tools, scratch: Path, orders: Sequence[str]) -> None:
    text = case.read_text(errors="replace")
    is_fortran = fortran.is_fortran(case)
    includes = [f"-I{case.parent}"]
    flags = [*includes, *tools.fc.usable(re.findall(r"fflags: (\S+)", text))] if is_fortran else [*STRICT, *tools.cflags]
    folder = make_folder(scratch / "twice")
    original = build([case], flags if is_fortran else LENIENT, tools, folder)
    firsts: dict[str, tuple[list[Path], list[Path]]] = {}
    for order in orders:
        first, second = order.split("_")
        x, y = f"x{ending(first)[0]}", f"y{ending(first)[0]}"
        try:
            if first not in firsts:
                written = tools.generate([*OPTIONS[first], "-head", "top(y)/(x)", case], make_folder(folder / first))
                firsts[first] = written, build(written, flags, tools, folder)
            written, objects = firsts[first]
            again = tools.generate([*OPTIONS[second], "-fixinterface", *includes, "-head",
                                    f"top_{ending(first)}({x},y,{y})/(x,{x},{y})", *written, case],
                                   make_folder(folder / order))
            driver = compile_driver(tuple(tools.cc), ending(first), second, is_fortran)
            run([*(tools.fc.command if is_fortran else tools.cc), "-pthread", driver, *original, *objects,
                 *build(again, flags, tools, folder), *tools.libs, "-o", "program"], folder)
            run([folder / "program", str(Precision.of(text).differences)], folder)
        except Failure as failure:
            raise Failure(f"{order}: {failure}") from None


def check_asked(case: Path, tools: Tools, scratch: Path) -> None:
    asked = ASKED.search(case.read_text(errors="replace"))
    if asked:
        check_orders(case, tools, scratch, asked[1].split())
