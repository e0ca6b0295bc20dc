"""Holds the optimised derivatives of `top(n, m, p, x, w, u, v, y)` against the `-plain` ones, at many sizes.

The plain ones are tied to the original by its values, and to each other by the identity yb . (J xd) = (yb J) . xd.
"""
import math
import tempfile
from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from . import fortran
from .derivatives import DRIVERS, MODES, PLAIN_MODES, TooRough, under
from .processes import Failure, attempt, make_folder, run
from .tools import BUILDS, SUPPORT, Tools

HEAD = "top(x w u v y)/(x w u v y)"  # an input that is also listed as a result has its adjoint added to
INPUTS, OUTPUTS = ["x", "w"], ["u", "v", "y"]


class Size(NamedTuple):
    n: int
    m: int
    shift: int | None = None  # of x from u, where they overlap


# On both sides of the widths of vectors, strips and buffers.
SIZES = [Size(n, m) for n, m in [(0, 0), (0, 3), (3, 0), (1, 1), (2, 2), (1, 9), (7, 8), (8, 3), (9, 17), (17, 7),
                                 (40, 16), (5, 40), (33, 1), (261, 2)]]
OVERLAPS = [Size(18, 3, 0), Size(17, 2, 1), Size(19, 4, -1)]  # which only C allows, and not with -with-value
MOST_ELEMENTS, MOST_TRIPS = 12000, 300000
ROUNDING, LARGEST = 1e-9, 1e4
UNOPTIMISED = ["-O0"]

Shape = Sequence[str]  # of extents, each `n`, `m` or a number
Lengths = dict[Size, list[int]]  # of the arguments
Arrays = dict[str, Sequence[float]]  # the derivative of x is under x'


class Call(NamedTuple):
    size: Size
    before: Arrays
    after: Arrays


@cache
def compile_driver(cc: tuple[str, ...], routine: str, is_fortran: bool) -> Path:
    target = Path(tempfile.mkdtemp(dir=DRIVERS.name)) / "call_nest.o"
    flags = [f"-DENTRY={routine}_", "-DFORTRAN"] if is_fortran else [f"-DENTRY={routine}"]
    run([*cc, *flags, *["-DORIGINAL"] * (routine == "top"), "-c", SUPPORT / "call_nest.c", "-o", target], target.parent)
    return target


def affordable_lengths(arrays: Sequence[Shape], loops: Iterable[Shape]) -> Lengths:
    """Takes the extents of each argument, and of each nest of loops."""
    def products(shapes: Iterable[Shape], size: Size) -> list[int]:
        return [math.prod(int({"n": size.n, "m": size.m}.get(extent, extent)) for extent in shape) for shape in shapes]
    return {size: products(arrays, size) for size in SIZES + OVERLAPS
            if max(products(arrays, size)) <= MOST_ELEMENTS and max(products(loops, size), default=0) <= MOST_TRIPS}


def evaluate(program: Path, lengths: Lengths) -> list[Call]:
    results = program.with_suffix(".results")
    lines = ([n, m, -1 if shift is None else 1 + shift, *row] for (n, m, shift), row in lengths.items())
    run([program, results], program.parent, "".join(f"{' '.join(map(str, line))}\n" for line in lines))
    with results.open("rb") as file:
        def read(row: list[int]) -> Arrays:
            return {name + mark: array("d", file.read(8 * length))
                    for name, length in zip(INPUTS + OUTPUTS, row) for mark in ("", "'")}
        return [Call(size, read(row), read(row)) for size, row in lengths.items()]


def primed(names: Iterable[str]) -> list[str]:
    return [f"{name}'" for name in names]


def is_tame(call: Call) -> bool:
    """Where a recurrence has blown up, so have its rounding errors."""
    return all(sum(map(math.fabs, values)) <= LARGEST * len(values) for values in call.after.values())


def require_same(got: Call, wanted: Call, names: Iterable[str], what: str) -> None:
    for name in names:
        allowed = ROUNDING * (1 + max(map(math.fabs, wanted.after[name]), default=0))
        for i, (a, b) in enumerate(zip(got.after[name], wanted.after[name], strict=True)):
            if not abs(a - b) <= allowed:
                raise Failure(f"{what}: wrong: {name}[{i}] is {a!r}, not {b!r}, for {got.size}")


def require_transposes(tangent: Call, reverse: Call, what: str) -> None:
    """The adjoints of x and w are added to, and the others replaced."""
    shift, n = tangent.size.shift, tangent.size.n
    if shift is not None:  # what x shares with u counts once
        tangent = tangent._replace(before={**tangent.before, "x'": [
            0.0 if 0 <= i + shift < n else value for i, value in enumerate(tangent.before["x'"])]})
    terms = [a * b for name in primed(OUTPUTS) for a, b in zip(tangent.after[name], reverse.before[name])]
    terms += [a * b for name in primed(INPUTS) for a, b in zip(tangent.before[name], reverse.before[name])]
    terms += [-a * b for name in primed(INPUTS + OUTPUTS) for a, b in zip(tangent.before[name], reverse.after[name])]
    if not abs(sum(terms)) <= ROUNDING * (1 + sum(map(math.fabs, terms))):
        raise Failure(f"{what}: wrong: yb . yd - xb . xd is {sum(terms)!r}, for {tangent.size}")


def compare(primal: Call, plain_tangent: Call, plain_reverse: Call, tangent: Call, reverse: Call,
            with_value: Call | None) -> None:
    require_same(plain_tangent, primal, INPUTS + OUTPUTS, "plain tangent")
    require_transposes(plain_tangent, plain_reverse, "plain reverse")
    require_same(tangent, plain_tangent, plain_tangent.after, "tangent")
    require_same(reverse, plain_reverse, primed(INPUTS + OUTPUTS), "reverse")
    require_transposes(tangent, reverse, "reverse")
    if with_value:
        require_same(reverse, primal, INPUTS, "reverse")
        require_same(with_value, primal, INPUTS + OUTPUTS, "with-value")
        require_same(with_value, plain_reverse, primed(INPUTS + OUTPUTS), "with-value")


def check(case: Path, lengths: Lengths, tools: Tools, build: str, scratch: Path) -> str:
    """Returns what `-explain` said. The references are built quickly, and so is the rest if `build` is no other."""
    is_fortran = fortran.is_fortran(case)
    compiler = [*tools.fc.command, "-w"] if is_fortran else [*tools.cc, "-std=gnu11"]
    cflags = tools.fc.usable(tools.cflags) if is_fortran else tools.cflags
    builds = tools.fc.builds | {"native": BUILDS["native"]} if is_fortran else BUILDS
    home = make_folder(scratch / "original")
    run([*compiler, *UNOPTIMISED, "-c", case, "-o", "original.o"], home)
    explanations = []
    replays: dict[str, list[Call]] = {}
    apart = {size: row for size, row in lengths.items() if size.shift is None}

    def results(mode: str, options: Sequence[str], flags: Sequence[str]) -> list[Call]:
        folder = make_folder(scratch / mode)
        routine = "top_d" if "-tangent" in options else "top_b" if options else "top"
        try:
            if options:
                done = attempt([tools.adjoin, "-verify", "-explain", *options, "-head", HEAD, case], folder)
                if done.returncode:
                    raise Failure(f"status {done.returncode} from adjoin\n{done.stderr}")
                explanations.append("" if "-plain" in options else done.stdout + done.stderr)
            sources = sorted(folder.glob(f"*{case.suffix}"))
            sources = fortran.in_module_order(sources) if is_fortran else sources
            objects = [home / "original.o", compile_driver(tuple(tools.cc), routine, is_fortran)]
            run([*compiler, *flags, *cflags, f"-I{home}", *sources, *objects, "-pthread", *tools.libs, "-o", "program"],
                folder)
            sizes = apart if is_fortran or "-with-value" in options else lengths
            calls = evaluate(folder / "program", sizes)
            if any(b"adjoin_steps" in source.read_bytes().lower() for source in sources):
                replays[mode] = evaluate(under(folder / "program", "ADJOIN_CHECKPOINTS=2"), sizes)
            return calls
        except Failure as failure:
            raise Failure(f"{mode}: {failure}") from None

    references = [results("primal", [], UNOPTIMISED),
                  *(results(mode, options, UNOPTIMISED) for mode, options in PLAIN_MODES.items())]
    optimised = [results(mode, options, builds.get(build, UNOPTIMISED)) for mode, options in MODES.items()]
    replayed = [replays.get(mode, calls) for mode, calls in zip(MODES, optimised)]
    for tested in [optimised, replayed] if replays else [optimised]:
        judged = [calls for calls in zip_longest(*references, *tested) if all(map(is_tame, calls[:2]))]
        if 2 * len(judged) < len(apart):
            raise TooRough("the original blows up")
        for calls in judged:
            compare(*calls)
    return "".join(explanations)
