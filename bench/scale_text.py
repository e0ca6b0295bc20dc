"""Writes the model of scale_model.py as Fortran or as C. Each writer gives the text of its files by name."""
import re
import textwrap

from scale_model import AXES, EXTENTS, SIZES, Array, Assign, Branch, Call, Loop, Package, Routine, Statement

SUBSCRIPTS = re.compile(r"\{(.*?)\}")


def wrapped(line: str, indent: int, continuation: str = "") -> list[str]:
    parts = textwrap.wrap(line, 100, initial_indent="  " * indent, subsequent_indent="  " * (indent + 2),
                          break_long_words=False, break_on_hyphens=False) if len(line) > 80 else ["  " * indent + line]
    return [part + continuation for part in parts[:-1]] + parts[-1:]


def fortran_line(line: str, indent: int) -> list[str]:
    return wrapped(re.sub(r"(\d\.\d+)", r"\1d0", SUBSCRIPTS.sub(r"(\1)", line)), indent, " &")


def fortran_body(body: list[Statement], indent: int) -> list[str]:
    lines: list[str] = []
    for statement in body:
        match statement:
            case Assign(target, value):
                lines += fortran_line(f"{target} = {value}", indent)
            case Call(callee, arguments):
                lines += fortran_line(f"call {callee.name}({', '.join([*arguments, 'dt'])})", indent)
            case Loop(index, first, last, inner):
                lines += fortran_line(f"do {index} = {first}, {last}", indent) + fortran_body(inner, indent + 1)
                lines += fortran_line("end do", indent)
            case Branch(test, inner, other):
                lines += fortran_line(f"if ({test}) then", indent) + fortran_body(inner, indent + 1)
                lines += fortran_line("else", indent) + fortran_body(other, indent + 1) if other else []
                lines += fortran_line("end if", indent)
    return lines


def fortran_reals(arrays: list[Array], scalars: list[str]) -> list[str]:
    names = [f"{array.name}({','.join(EXTENTS[axis] for axis in AXES[array.rank])})" for array in arrays] + scalars
    return fortran_line(f"real(8) :: {', '.join(names)}", 1) if names else []


def is_common(package: int) -> bool:
    return package % 3 == 0


def fortran_globals(package: Package, number: int) -> list[str]:
    arrays = package.fields + package.metrics
    lines = fortran_reals(arrays, []) + [f"  integer :: ncalls{number}, scheme{number}"]
    if is_common(number):
        lines += fortran_line(f"common /fields{number}/ {', '.join(array.name for array in arrays)}", 1)
        lines += [f"  common /options{number}/ ncalls{number}, scheme{number}"]
    return lines


def fortran_routine(routine: Routine) -> list[str]:
    used = sorted({array.package for array in routine.globals})
    dummies = ", ".join([*(array.name for array in routine.dummies), "dt"])
    arrays, scalars = routine.dummies + routine.locals, ["dt", "total", *routine.scalars]
    opening = f"subroutine {routine.name}({dummies})"
    if routine.is_function:
        opening, scalars = f"function {routine.name}(a, b, dt) result(res)", ["a", "b", "res", *scalars]
    elif routine.name == "model":
        opening, arrays, scalars = "subroutine model(x, cost)", [Array("x", 3), *arrays], ["cost", *scalars]
    return [opening, "  use grid", *(f"  use data{number}" for number in used if not is_common(number)),
            "  implicit none", *(f"  include 'data{number}.inc'" for number in used if is_common(number)),
            *fortran_reals(arrays, scalars + sorted({function.name for function in routine.functions})),
            "  integer :: i, j, k, step", *fortran_body(routine.body, 1), f"end {opening.split('(')[0]}", ""]


def write_fortran(packages: list[Package]) -> dict[str, list[str]]:
    sizes = ", ".join(f"{name} = {size}" for name, size in SIZES.items())
    files = {"data.f90": ["module grid", f"  integer, parameter :: {sizes}", "end module grid"]}
    for number, package in enumerate(packages):
        files[f"package{number}.f90"] = [line for routine in package.routines for line in fortran_routine(routine)]
        if package.fields and is_common(number):
            files[f"data{number}.inc"] = fortran_globals(package, number)
        elif package.fields:
            files["data.f90"] += [f"module data{number}", "  use grid", "  implicit none",
                                  *fortran_globals(package, number), f"end module data{number}"]
    return files


def c_subscripts(subscripts: re.Match[str]) -> str:
    from_zero = {"": " - 1", "+1": "", "-1": " - 2"}
    return "".join(f"[{text[0]}{from_zero[text[1:]]}]" for text in reversed(subscripts[1].split(",")))


def c_line(line: str, indent: int) -> list[str]:
    line = re.sub(r"\b(abs|max)\(", r"f\1(", SUBSCRIPTS.sub(c_subscripts, line))
    return wrapped(re.sub(r"\bcost\b", "*cost", line), indent)


def c_body(body: list[Statement], indent: int) -> list[str]:
    lines: list[str] = []
    for statement in body:
        match statement:
            case Assign(target, value):
                lines += c_line(f"{target} = {value};", indent)
            case Call(callee, arguments):
                lines += c_line(f"{callee.name}({', '.join([*arguments, 'dt'])});", indent)
            case Loop(index, first, last, inner):
                lines += c_line(f"for ({index} = {first}; {index} <= {last}; {index}++) {{", indent)
                lines += c_body(inner, indent + 1) + c_line("}", indent)
            case Branch(test, inner, other):
                lines += c_line(f"if ({test}) {{", indent) + c_body(inner, indent + 1)
                lines += ["  " * indent + "} else {", *c_body(other, indent + 1)] if other else []
                lines += c_line("}", indent)
    return lines


def c_array(array: Array) -> str:
    return array.name + "".join(f"[{EXTENTS[axis]}]" for axis in reversed(AXES[array.rank]))


def c_prototype(routine: Routine) -> str:
    if routine.is_function:
        return f"double {routine.name}(double a, double b, double dt)"
    if routine.name == "model":
        return f"void model(double {c_array(Array('x', 3))}, double *cost)"
    return f"void {routine.name}({''.join(f'double {c_array(array)}, ' for array in routine.dummies)}double dt)"


def c_routine(routine: Routine) -> list[str]:
    reals = [*map(c_array, routine.locals), "res" if routine.is_function else "total", *routine.scalars]
    reals += ["dt"] if routine.name == "model" else []
    return [c_prototype(routine), "{", *wrapped(f"double {', '.join(reals)};", 1), "  int i, j, k, step;",
            *c_body(routine.body, 1), *["  return res;"] * routine.is_function, "}", ""]


def write_c(packages: list[Package]) -> dict[str, list[str]]:
    sizes = ", ".join(f"{name} = {size}" for name, size in SIZES.items())
    files = {"grid.h": ["#include <math.h>", f"enum {{ {sizes} }};"]}
    for number, package in enumerate(packages):
        arrays = ", ".join(map(c_array, package.fields + package.metrics))
        data = [f"double {arrays};", f"int ncalls{number}, scheme{number};"] if package.fields else []
        files[f"package{number}.h"] = [*(f"extern {line}" for line in data),
                                       *(f"{c_prototype(routine)};" for routine in package.routines)]
        used = {array.package for routine in package.routines for array in routine.globals} | {0, number}
        used = used if package.fields or number == 0 else set(range(number))
        files[f"package{number}.c"] = ['#include "grid.h"', *(f'#include "package{other}.h"' for other in sorted(used)),
                                       *data, *(line for routine in package.routines for line in c_routine(routine))]
    return files
