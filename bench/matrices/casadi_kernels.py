"""The kernels again, in CasADi's terms. Writes the C for one kernel's matrix to matrix.c, and prints its instructions.

Usage: casadi_kernels.py NAME jacobian|hessian M N WIDTH LENGTH_OF_DATA SX|MX MOST_INSTRUCTIONS
SX gives straight-line code, and MX loops over vectors. Exits with 4 if there would be more instructions than that.
"""
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import casadi as ca  # type: ignore[import]

Symbols = Any
TOO_LARGE = 4


class Sizes(NamedTuple):
    m: int
    n: int
    width: int
    data: int


def decays(sizes: Sizes, data: Symbols, x: Symbols) -> Symbols:
    times = ca.DM([4 * i / sizes.m for i in range(sizes.m)])
    return ca.exp(-times @ x[1::2].T) @ x[0::2] - data


def integral(sizes: Sizes, data: Symbols, x: Symbols) -> Symbols:
    step = 1 / (sizes.n + 1)
    at = ca.DM([(i + 1) * step for i in range(sizes.n)])
    cubes = (x + data) ** 3
    backwards = list(reversed(range(sizes.n)))
    above = ca.vertcat(ca.cumsum(((1 - at) * cubes)[backwards])[backwards][1:], 0)
    return x + step / 2 * (1 - at) * ca.cumsum(at * cubes) + step / 2 * at * above


def vehicle(sizes: Sizes, data: Symbols, x: Symbols) -> Symbols:
    step = 4 / sizes.n
    state, controls, drag = ca.SX.sym("state", 4), ca.SX.sym("controls", 2), ca.SX.sym("drag")
    speed = state[3] + step * (controls[0] - drag * state[3] * state[3])
    heading = state[2] + step * speed * controls[1]
    east, north = state[0] + step * speed * ca.cos(heading), state[1] + step * speed * ca.sin(heading)
    advance = ca.Function("advance", [state, controls, drag], [ca.vertcat(east, north, heading, speed)])
    return advance.fold(sizes.n // 2)(ca.vertcat(0, 0, 0, data[0]), ca.reshape(x, 2, -1), data[1])


def logistic(sizes: Sizes, data: Symbols, x: Symbols) -> Symbols:
    margins = ca.reshape(data, sizes.n, sizes.width).T @ x
    return ca.sum1(ca.log(1 + ca.exp(-margins / sizes.n))) + 0.001 * ca.sumsqr(x)


def cluster(sizes: Sizes, data: Symbols, x: Symbols) -> Symbols:
    pairs = [(i, k) for i in range(sizes.n // 2) for k in range(i)]
    along, across = (x[[2 * i + axis for i, _ in pairs]] - x[[2 * k + axis for _, k in pairs]] for axis in (0, 1))
    along += ca.DM([2 * (i - k) for i, k in pairs])
    inverse = 1 / (along * along + across * across)
    sixth = inverse * inverse * inverse
    return data * ca.sum1(sixth * (sixth - 1))


def brusselator(sizes: Sizes, data: Symbols, x: Symbols) -> Symbols:
    u, v = x[0::2], x[1::2]
    reaction = u * u * v
    u_spread, v_spread = (ca.vertcat(0, w[:-1]) + ca.vertcat(w[1:], 0) - 2 * w for w in (u, v))
    return ca.vec(ca.horzcat(1 + reaction - 4 * u + data[0] * u_spread, 3 * u - reaction + data[1] * v_spread).T)


def ignition(sizes: Sizes, data: Symbols, x: Symbols) -> Symbols:
    grid = ca.reshape(x, sizes.width, -1)
    inner = grid[1:-1, 1:-1]
    around = grid[:-2, 1:-1] + grid[2:, 1:-1] + grid[1:-1, :-2] + grid[1:-1, 2:]
    rows = ca.vertcat(grid[0, 1:-1], 4 * inner - around - data * ca.exp(inner), grid[-1, 1:-1])
    return ca.vec(ca.horzcat(grid[:, 0], rows, grid[:, -1]))


def rod(sizes: Sizes, data: Symbols, x: Symbols) -> Symbols:
    slope, bend = (x[2:] - x[:-2]) / 2, x[2:] - 2 * x[1:-1] + x[:-2]
    return ca.sum1(bend * bend / (1 + slope * slope) + slope * slope - data[1:-1] * x[1:-1])


def surface(sizes: Sizes, data: Symbols, x: Symbols) -> Symbols:
    grid = ca.reshape(x, sizes.width, -1)
    along, across = (grid[1:, :] - grid[:-1, :]) ** 2, (grid[:, 1:] - grid[:, :-1]) ** 2
    areas = ca.sqrt(1 + along[:, :-1] + across[:-1, :]) + ca.sqrt(1 + along[:, 1:] + across[1:, :])
    return data * ca.sum1(ca.vec(areas))


def without_null_tests(code: str) -> str:
    """Each load and store tests its array for NULL. None is, and the tests slow down both the code and its compiler."""
    return re.sub(r"arg\[\d\]\? (arg\S+) : 0;", r"\1;", re.sub(r"if \(res\[\d\]!=0\) (?=res)", "", code))


def main() -> int:
    name, matrix, *numbers, graph, most_instructions = sys.argv[1:]
    sizes = Sizes(*map(int, numbers))
    kernel: Callable[[Sizes, Symbols, Symbols], Symbols] = globals()[name]
    data, x = getattr(ca, graph).sym("data", sizes.data), getattr(ca, graph).sym("x", sizes.n)
    y = kernel(sizes, data, x)
    entries = ca.triu(ca.hessian(y, x)[0]) if matrix == "hessian" else ca.jacobian(y, x)
    function = ca.Function("matrix", [data, x], [ca.densify(y), entries], {"cse": True})
    if function.n_instructions() > int(most_instructions):
        return TOO_LARGE
    function.generate("matrix.c")
    if graph == "SX":
        Path("matrix.c").write_text(without_null_tests(Path("matrix.c").read_text()))
    print(function.n_instructions())
    return 0


if __name__ == "__main__":
    sys.exit(main())
