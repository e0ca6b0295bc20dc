"""Checks the derivatives of `top(x, y)`, in C or Fortran.

Each mode's whole Jacobian is held against central differences of the original. Those are good to a few digits
only, so the modes are also held against each other, to near rounding, by the identity yb . (J xd) = (yb J) . xd.
One process evaluates all the points, so state that one call leaves behind shows in the next.
"""
import random
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from .fortran import is_fortran
from .processes import Failure, make_folder, run
from .tools import BUILDS, SUPPORT, Builder, Tools, is_source

INPUTS, OUTPUTS = 8, 4
POINTS, FEWEST_SMOOTH_POINTS = 12, 3
LOWEST, HIGHEST = 0.27, 1.73
MODES = {"tangent": ["-tangent"], "reverse": ["-reverse"], "with-value": ["-reverse", "-with-value"]}
PLAIN_MODES = {"plain tangent": ["-tangent", "-plain"], "plain reverse": ["-reverse", "-plain"]}
# The stride is that of support/call_top.c.
VECTOR_MODES = {f"vector {mode}": [*MODES[mode], "-nbdirsmax", "4"] for mode in ("tangent", "reverse")}
# Each takes several passes. The first falls back on reverse mode where the case cannot run twice.
MATRIX_MODES = {"jacobian": ["-jacobian", "-nbdirs", "3"], "reverse jacobian": ["-jacobian", "-reverse", "-nbdirs", "3"],
                "sparse jacobian": ["-jacobian", "-sparse"]}
MATRIX = "also as a matrix"
HESSIAN_MODES = {"hessian": ["-hessian", "-nbdirs", "3"], "sparse hessian": ["-hessian", "-sparse"],
                 "hessian-vector": ["-hessian-vector"], "hessian-diagonal": ["-hessian-diagonal"]}
HESSIAN = "also as a Hessian"
TRANSLATED = "also in the other language"
VECTOR = "also in many directions"
SWEEPS = "also with repeated sweeps"
AS_CXX = "also as C++"
THREADED = "also on threads"
THREAD_COUNTS = (1, 2, 5)
# The last has room for everything, and so takes a checkpoint only to drop it.
CHECKPOINTED = ("ADJOIN_CHECKPOINTS=1", "ADJOIN_CHECKPOINTS=3", "ADJOIN_MEMORY=1G")
DRIVERS = tempfile.TemporaryDirectory(prefix="adjoin-drivers-")

Vector = list[float]


class TooRough(Failure):
    """Differences can't judge the case."""


class Precision(NamedTuple):
    step: float  # of the differences
    differences: float  # the relative error allowed against them
    rounding: float  # and between results that differ by rounding alone

    @staticmethod
    def of(text: str) -> "Precision":
        """A case that computes in float says so with a comment such as `tolerance: 1e-3`."""
        stated = re.search(r"tolerance: (\S+e-\d+)", text)
        tolerance = float(stated[1]) if stated else 1e-6
        return Precision(1e-5, tolerance, 1e-11) if tolerance < 1e-4 else Precision(1e-2, tolerance, 2e-5)


class Result(NamedTuple):
    """The arrays after a call. The derivatives are xd and yd, or xb and yb."""
    x: Vector
    x_derivative: Vector
    y: Vector
    y_derivative: Vector


@dataclass(frozen=True)
class Point:
    x: Vector
    y: Vector
    jacobian: list[Vector]  # a row for each output
    direction: Vector
    weights: Vector


def evaluate(program: Path, calls: Sequence[tuple[Vector, Vector, Vector]]) -> list[Result]:
    """Each call is x, and the derivatives of x and y on entry."""
    results = program.with_suffix(".results")
    run([program, results], program.parent, "".join(f"{v!r}\n" for call in calls for vector in call for v in vector))
    rows = [[float(word) for word in line.split()] for line in results.read_text().splitlines()]
    if len(rows) != len(calls) * len(Result._fields):
        raise Failure("the program stopped early")
    return [Result(*rows[i:i + len(Result._fields)]) for i in range(0, len(rows), len(Result._fields))]


def zeros(length: int) -> Vector:
    return [0.0] * length


def basis(length: int) -> list[Vector]:
    return [[float(i == j) for j in range(length)] for i in range(length)]


def transposed(rows: Sequence[Vector]) -> list[Vector]:
    return [list(column) for column in zip(*rows)]


def first_difference(got: Vector, wanted: Vector, tolerance: float) -> int | None:
    """A NaN differs from everything."""
    allowed = tolerance * (1 + max(abs(value) for value in wanted))
    return next((i for i, (a, b) in enumerate(zip(got, wanted)) if not abs(a - b) <= allowed), None)


def require_close(got: Vector, wanted: Vector, tolerance: float, what: str, point: Point) -> None:
    """`what` names an element, with {} for its index."""
    i = first_difference(got, wanted, tolerance)
    if i is not None:
        raise Failure(f"{what.format(i)} is {got[i]!r}, not {wanted[i]!r}, at x = {point.x}")


def differences(primal: Path, points: list[Vector], step: float) -> list[list[Vector]]:
    """The columns of the Jacobian at each point."""
    moved = [[v + h * e for v, e in zip(x, unit)] for x in points for unit in basis(INPUTS) for h in (step, -step)]
    values = iter(evaluate(primal, [(x, zeros(INPUTS), zeros(OUTPUTS)) for x in moved]))
    return [[[(a - b) / (2 * step) for a, b in zip(next(values).y, next(values).y)] for _ in range(INPUTS)]
            for _ in points]


def smooth_points(primal: Path, precision: Precision, rng: random.Random) -> list[Point]:
    """Random points, less those so near a kink that two step sizes disagree."""
    xs = [[rng.uniform(LOWEST, HIGHEST) for _ in range(INPUTS)] for _ in range(POINTS)]
    values = evaluate(primal, [(x, zeros(INPUTS), zeros(OUTPUTS)) for x in xs])
    wide, narrow = (differences(primal, xs, step) for step in (precision.step, precision.step / 2))
    points = [Point(x, value.y, transposed(columns), [rng.uniform(-1, 1) for _ in range(INPUTS)],
                    [rng.uniform(-1, 1) for _ in range(OUTPUTS)])
              for x, value, columns, others in zip(xs, values, narrow, wide)
              if all(first_difference(a, b, precision.differences / 4) is None for a, b in zip(columns, others))]
    if len(points) < FEWEST_SMOOTH_POINTS:
        raise TooRough("the original is not smooth enough to judge")
    return points


def check_tangent(program: Path, points: list[Point], precision: Precision) -> list[Vector]:
    """Returns, for each point, the terms of yb . (J xd)."""
    stale = [7.0] * OUTPUTS
    results = iter(evaluate(program, [(p.x, xd, stale) for p in points for xd in [*basis(INPUTS), p.direction]]))
    products = []
    for point in points:
        *columns, along = (next(results) for _ in range(INPUTS + 1))
        for i, row in enumerate(transposed([column.y_derivative for column in columns])):
            require_close(row, point.jacobian[i], 4 * precision.differences, f"dy[{i}]/dx[{{}}]", point)
        require_close(along.y, point.y, precision.rounding, "y[{}]", point)
        require_close(along.x, point.x, 0, "x[{}] on exit", point)
        require_close(along.x_derivative, point.direction, 0, "xd[{}] on exit", point)
        products.append([a * b for a, b in zip(point.weights, along.y_derivative)])
    return products


def check_reverse(program: Path, points: list[Point], precision: Precision, products: list[Vector],
                  with_value: bool) -> None:
    results = iter(evaluate(program, [(p.x, zeros(INPUTS), yb) for p in points for yb in [*basis(OUTPUTS), p.weights]]))
    for point, tangent_terms in zip(points, products):
        *rows, weighted = (next(results) for _ in range(OUTPUTS + 1))
        for i, row in enumerate(rows):
            require_close(row.x_derivative, point.jacobian[i], 4 * precision.differences, f"dy[{i}]/dx[{{}}]", point)
        require_close(weighted.x, point.x, 0, "x[{}] on exit", point)
        require_close(weighted.y_derivative, zeros(OUTPUTS), 0, "yb[{}] on exit", point)
        if with_value:
            require_close(weighted.y, point.y, precision.rounding, "y[{}]", point)
        terms = [a * b for a, b in zip(point.direction, weighted.x_derivative)]
        scale = 1 + sum(abs(term) for term in terms + tangent_terms)
        if not abs(sum(terms) - sum(tangent_terms)) <= precision.rounding * scale:
            raise Failure(f"xb . xd is {sum(terms)!r}, but yb . yd is {sum(tangent_terms)!r}, at x = {point.x}")


def weighted_hessians(adjoint: Path, points: list[Point], precision: Precision) -> list[list[Vector]]:
    """At each point, differences of the gradient of weights . y."""
    step = precision.step / 2
    results = iter(evaluate(adjoint, [([v + h * e for v, e in zip(p.x, unit)], zeros(INPUTS), p.weights)
                                      for p in points for unit in basis(INPUTS) for h in (step, -step)]))
    return [[[(a - b) / (2 * step) for a, b in zip(next(results).x_derivative, next(results).x_derivative)]
             for _ in range(INPUTS)] for _ in points]


def check_hessian(program: Path, points: list[Point], precision: Precision, wanted: list[list[Vector]],
                  is_diagonal: bool) -> None:
    results = iter(evaluate(program, [(p.x, xd, p.weights) for p in points for xd in basis(INPUTS)]))
    for point, hessian in zip(points, wanted):
        for i, column in enumerate(hessian):
            result = next(results)
            column = [entry * (i == j or not is_diagonal) for j, entry in enumerate(column)]
            require_close(result.x_derivative, column, 40 * precision.differences, f"hessian[{{}}][{i}]", point)
            require_close(result.y, point.y, precision.rounding, "y[{}]", point)
            require_close(result.x, point.x, 0, "x[{}] on exit", point)


@cache
def compile_driver(cc: tuple[str, ...], routine: str, source_suffix: str) -> Path:
    """The object that calls a routine from such a source. It is shared by all cases."""
    is_for_fortran = is_fortran(Path(f"top{source_suffix}"))
    symbol = routine.removesuffix("_sparse") + "_" * is_for_fortran
    target = Path(tempfile.mkdtemp(dir=DRIVERS.name)) / "call_top.o"
    language = ["-DFORTRAN"] * is_for_fortran
    run([*cc, *language, f"-D{routine.upper()}", f"-DENTRY={symbol}", "-c", SUPPORT / "call_top.c", "-o", target],
        target.parent)
    return target


def modes_of(case: Path, text: str) -> dict[str, list[str]]:
    """The options of each way in which the case is differentiated. The tangent comes first."""
    modes = MODES | PLAIN_MODES if is_fortran(case) else dict(MODES)
    if VECTOR in text:
        modes |= VECTOR_MODES
    if MATRIX in text:
        modes |= MATRIX_MODES
    if HESSIAN in text:
        modes |= HESSIAN_MODES
    if SWEEPS in text:
        modes["sweeps"] = ["-reverse", "-sweeps"]
    if TRANSLATED in text:
        language = ["-outputlanguage", "c" if is_fortran(case) else "fortran90"]
        modes |= {f"translated {mode}": [*MODES[mode], *language] for mode in ("tangent", "reverse")}
    if AS_CXX in text:
        modes |= {f"C++ {mode}": [*MODES[mode], "-outputlanguage", "c++"] for mode in ("tangent", "reverse")}
    return modes


def head_for(mode: str) -> str:
    return f"top(y[{OUTPUTS}])/(x[{INPUTS}])" if mode in MATRIX_MODES | HESSIAN_MODES else "top(y)/(x)"


def routine_for(mode: str, options: list[str]) -> str:
    if mode in MATRIX_MODES | HESSIAN_MODES:
        names = {"-jacobian": "top_jac", "-hessian": "top_hes", "-hessian-vector": "top_hvp",
                 "-hessian-diagonal": "top_hdiag"}
        return names[options[0]] + "_sparse" * ("-sparse" in options)
    if "-sweeps" in options:
        return "top_fwd"
    return ("top_d" if "-tangent" in options else "top_b") + ("v" if mode in VECTOR_MODES else "")


def check_explanations(case: Path, tools: Tools, scratch: Path) -> None:
    wanted = [(number, text.strip()) for number, line in enumerate(case.read_text(errors="replace").splitlines(), 1)
              for text in line.split("explains: ")[1:]]
    if not wanted:
        return
    said = run([tools.adjoin, "-reverse", "-explain", "-head", "top(y)/(x)", case], make_folder(scratch / "explained"))
    for number, text in wanted:
        found = re.findall(rf"{re.escape(case.name)}:{number}(: .*)", said)
        if not any(text in explanation for explanation in found):
            raise Failure(f"of line {number}, -explain does not say {text!r}, but {found}")


def under(program: Path, settings: str) -> Path:
    """A program that runs this one with these variables in its environment."""
    script = program.with_name(re.sub(r"\W", "-", settings))
    script.write_text(f'#!/bin/sh\nOMP_WAIT_POLICY=passive {settings} exec ./{program.name} "$@"\n')
    script.chmod(0o755)
    return script


def ways_to_run(program: Path, is_threaded: bool, has_checkpoints: bool) -> list[Path]:
    ways = [under(program, f"OMP_NUM_THREADS={count}") for count in THREAD_COUNTS] if is_threaded else [program]
    return ways + [under(program, f"OMP_NUM_THREADS=2 {settings}") for settings in CHECKPOINTED if has_checkpoints]


def check(case: Path, tools: Tools, scratch: Path) -> None:
    check_explanations(case, tools, scratch)
    check_builds(case, tools, scratch, list(BUILDS))


def check_builds(case: Path, tools: Tools, scratch: Path, builds: Sequence[str]) -> None:
    text = case.read_text(errors="replace")
    modes = modes_of(case, text + tools.also)
    generated = {mode: tools.generate([*options, "-head", head_for(mode), case], make_folder(scratch / mode))
                 for mode, options in modes.items()}
    home = make_folder(scratch / "original")
    fortran_flags = [f"-I{home}", f"-I{case.parent}", *re.findall(r"fflags: (\S+)", text)]
    builder = Builder.of([case], chain(*generated.values()), tools, scratch, fortran_flags=fortran_flags)
    original = builder.compile_original(case, home)
    precision = Precision.of(text)
    primal = builder.link([compile_driver(tuple(tools.cc), "top", case.suffix), original], "native", home)
    points = smooth_points(primal, precision, random.Random(f"{case.name} {tools.seed}"))

    builds = [build for build in builder.builds if build in builds]
    # The sanitizers make gfortran slow.
    common = ["tangent", "reverse"] if is_fortran(case) else list(MODES)
    passes = [(build, build, builder, list(modes) if build == builds[-1] else common) for build in builds]
    if THREADED in text:
        passes = [*passes[-1:], ("threads", builds[0], replace(builder, openmp=["-fopenmp"]), list(modes))]
    for name, build, builder, chosen in passes:
        products: list[Vector] = []
        hessians: list[list[Vector]] = []
        for mode in chosen:
            folder = make_folder(scratch / mode / name)
            is_tangent = "-tangent" in modes[mode] or mode in MATRIX_MODES
            suffix = next(filter(is_source, generated[mode])).suffix
            try:
                driver = compile_driver(tuple(tools.cc), routine_for(mode, modes[mode]), suffix)
                objects = builder.compile(generated[mode], [], build, folder)
                linked = builder.link([driver, original, *objects], build, folder)
                has_checkpoints = any(b"adjoin_steps" in path.read_bytes().lower() for path in generated[mode])
                if mode == "reverse" and "hessian" in chosen:
                    hessians = weighted_hessians(linked, points, precision)
                for program in ways_to_run(linked, bool(builder.openmp), has_checkpoints):
                    if mode in HESSIAN_MODES:
                        check_hessian(program, points, precision, hessians, mode == "hessian-diagonal")
                    elif is_tangent:
                        products = check_tangent(program, points, precision)
                    else:
                        check_reverse(program, points, precision, products, mode in ("with-value", "sweeps"))
            except Failure as failure:
                raise Failure(f"{mode}, {name}: {failure}") from None
