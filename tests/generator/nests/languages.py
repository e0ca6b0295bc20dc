"""How C and Fortran spell the pieces of a nest. Subscripts start at `base`, and the last one moves fastest."""
import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

Shape = tuple[str, ...]  # of extents, each `n`, `m` or a number


class Array(NamedTuple):
    name: str
    shape: Shape
    storage: str = "argument"  # or automatic, or heap


class Block(NamedTuple):
    opening: str
    closing: str


def plus(text: str, number: int) -> str:
    return f"{text} {'+' if number > 0 else '-'} {abs(number)}" if number else text


def invocation(name: str, arguments: Sequence[str]) -> str:
    return f"{name}({', '.join(arguments)})"


class C:
    suffix, base, end = ".c", 0, ";"
    leave, skip, otherwise = "break", "continue", "} else {"

    @staticmethod
    def spell(line: str) -> str:
        """The generator writes expressions as C does, but for `merge` and `mod`."""
        return line

    @staticmethod
    def element(array: Array, subscripts: Sequence[str]) -> str:
        if array.storage == "automatic":
            return array.name + "".join(f"[{subscript}]" for subscript in subscripts)
        flat = subscripts[0]
        for extent, subscript in zip(array.shape[1:], subscripts[1:]):
            flat = f"{f'({flat})' if ' ' in flat else flat} * {extent} + {subscript}"
        return f"{array.name}[{flat}]"

    def row(self, array: Array, outer: Sequence[str], first: int, _: str) -> str:
        """As an argument: part of the last dimension."""
        return array.name if not outer and not first else f"&{self.element(array, [*outer, str(first)])}"

    @staticmethod
    def tail(array: Array, skipped: str) -> str:
        return f"&{array.name}[{skipped}]"

    @staticmethod
    def loop(counter: str, first: str, last: str, step: int, kind: str) -> Block:
        start, test = (first, f"< {last} + 1".replace(" - 1 + 1", "")) if step > 0 else (last, f">= {first}")
        return Block(f"for ({f'{kind} {counter}'.lstrip()} = {start}; {counter} {test}; "
                     f"{counter} {'+' if step > 0 else '-'}= {abs(step)}) {{", "}")

    @staticmethod
    def branch(condition: str) -> Block:
        return Block(f"if ({condition}) {{", "}")

    @staticmethod
    def view(name: str, row: str) -> Block:
        return Block(f"{{ double *{name} = (double *){row};", "}")

    @staticmethod
    def declare(array: Array) -> str:
        if array.storage == "heap":
            return f"double *{array.name};"
        return f"double {array.name}{''.join(f'[{extent}]' for extent in array.shape)};"

    @staticmethod
    def declare_scalar(name: str, is_real: bool) -> str:
        return f"{'double' if is_real else 'int'} {name};"

    @staticmethod
    def allocate(array: Array) -> str:
        return f"{array.name} = malloc(sizeof(double) * {' * '.join(array.shape)})"

    @staticmethod
    def release(array: Array) -> str:
        return f"free({array.name})"

    @staticmethod
    def swap(a: Array, b: Array, spare: Array) -> list[str]:
        return [f"{spare.name} = {a.name}", f"{a.name} = {b.name}", f"{b.name} = {spare.name}"]

    @staticmethod
    def routine(name: str, inputs: Sequence[Array], outputs: Sequence[Array], _: bool) -> Block:
        arrays = [f"const double *{a.name}" for a in inputs] + [f"double *{a.name}" for a in outputs]
        return Block(f"static double {name}(int n, double s, {', '.join(arrays)})\n{{", "return r;\n}")

    @staticmethod
    def head(_: Sequence[Array]) -> Block:
        return Block("void top(int n, int m, const int *p, const double *x, const double *w, double *u, double *v, "
                     "double *y)\n{", "}")

    @staticmethod
    def helpers() -> Block:
        return Block("#include <math.h>\n#include <stdlib.h>\n#define merge(a, b, c) ((c) ? (a) : (b))\n"
                     "#define mod(a, b) ((a) % (b))", "")


class Fortran:
    suffix, base, end = ".f90", 1, ""
    leave, skip, otherwise = "exit", "cycle", "else"

    @staticmethod
    def spell(line: str) -> str:
        line = re.sub(r"\bf(abs|max|min)\(", r"\1(", re.sub(r"\d\.\d+", r"\g<0>d0", line))
        return " &\n        ".join(textwrap.wrap(line.replace("&&", ".and."), 90, break_on_hyphens=False))

    @staticmethod
    def element(array: Array, subscripts: Sequence[str]) -> str:
        return f"{array.name}({', '.join(reversed(subscripts))})"

    def row(self, array: Array, outer: Sequence[str], first: int, length: str) -> str:
        is_whole = not first and length == array.shape[-1]
        if is_whole and not outer:
            return array.name
        return self.element(array, [*outer, ":" if is_whole else f"{first + 1}:{plus(length, first)}"])

    @staticmethod
    def tail(array: Array, skipped: str) -> str:
        return f"{array.name}({skipped} + 1:)"

    @staticmethod
    def loop(counter: str, first: str, last: str, step: int, _: str) -> Block:
        bounds = f"{first}, {last}" if step > 0 else f"{last}, {first}"
        return Block(f"do {counter} = {bounds}{'' if step == 1 else f', {step}'}", "end do")

    @staticmethod
    def branch(condition: str) -> Block:
        return Block(f"if ({condition}) then", "end if")

    @staticmethod
    def view(name: str, row: str) -> Block:
        return Block(f"associate ({name} => {row})", "end associate")

    def declare(self, array: Array) -> str:
        if array.storage == "heap":
            return f"real(8), allocatable :: {self.element(array, [':'] * len(array.shape))}"
        return f"real(8) :: {self.element(array, array.shape)}"

    @staticmethod
    def declare_scalar(name: str, is_real: bool) -> str:
        return f"{'real(8)' if is_real else 'integer'} :: {name}"

    def allocate(self, array: Array) -> str:
        return f"allocate({self.element(array, array.shape)})"

    @staticmethod
    def release(array: Array) -> str:
        return f"deallocate({array.name})"

    @staticmethod
    def swap(a: Array, b: Array, spare: Array) -> list[str]:
        return [f"call move_alloc({old.name}, {new.name})" for old, new in ((a, spare), (b, a), (spare, b))]

    @staticmethod
    def routine(name: str, inputs: Sequence[Array], outputs: Sequence[Array], assumes_shape: bool) -> Block:
        lines = [f"recursive function {name}(n, s, {', '.join(a.name for a in [*inputs, *outputs])}) result(r)",
                 "integer, intent(in) :: n", "real(8), intent(in) :: s"]
        lines += [f"real(8), intent({'in' if a in inputs else 'inout'}) :: {a.name}({':' if assumes_shape else 'n'})"
                  for a in [*inputs, *outputs]]
        return Block("\n    ".join(lines), "end function")

    def head(self, arguments: Sequence[Array]) -> Block:
        lines = ["subroutine top(n, m, p, x, w, u, v, y)", "use helpers", "implicit none",
                 "integer, intent(in) :: n, m, p(n)", *map(self.declare, arguments)]
        return Block("\n    ".join(lines), "end subroutine")

    @staticmethod
    def helpers() -> Block:
        return Block("module helpers\nimplicit none\ncontains", "end module")


Language = C | Fortran
LANGUAGES: dict[str, Language] = {"c": C(), "fortran": Fortran()}
