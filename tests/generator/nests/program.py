"""A whole random program that defines `top(n, m, p, x, w, u, v, y)`. The same seed always gives the same one.

`p` holds n subscripts with repeats. `x` and `w` are only read, and `u`, `v` and `y` are updated.
"""
from collections.abc import Iterator
from contextlib import contextmanager

from .languages import Array, Block, Language, invocation
from .statements import fill, nest, statements, sweep, table, time_steps
from .writer import Helper, Scope, Writer

SHAPES = [("n",)] * 3 + [("m",), ("n", "m"), ("n", "m"), ("m", "n"), ("n", "n"), ("n", "3"), ("m", "n", "3"),
                         ("m", "m", "n")]
DISORDERS = [0.0, 0.0, 0.05, 0.15, 0.4]


@contextmanager
def routine(w: Writer, frame: Block, scope: Scope, smallest: str) -> Iterator[None]:
    """`smallest` is a product of the extents, for returning before an automatic array would be empty."""
    w.scope, w.declarations, w.owned = scope, [], []
    w.lines += [frame.opening, ""]
    opening = len(w.lines) - 1
    yield
    if not w.is_fortran or w.chance(0.5):
        w.say(*map(w.language.release, w.owned))
    guard = [] if w.may_be_empty or w.is_fortran else [f"if ({smallest} < 1) return{' 0' * (smallest == 'n')};"]
    allocations = [w.language.allocate(array) + w.language.end for array in w.owned]
    w.lines[opening] = "\n".join(f"    {line}" for line in [*guard, *w.declarations, *allocations])
    w.lines.append(frame.closing)


def descent(w: Writer, name: str, inputs: list[Array]) -> None:
    """A sum over a tree of calls."""
    with w.block(w.language.branch("n > 0")):
        step = w.variable("i", False)
        with w.block(w.language.loop(step, str(w.language.base), str(w.language.base + 1), 1, "")):
            a, b = (w.language.element(array, [f"mod({step}, n) + {w.language.base}"]) for array in inputs)
            below = invocation(name, ["n / 3", w.real(a, "s"), *(array.name for array in inputs)])
            w.say(f"r = r + {w.pick([f'0.4 * {b} * {below}'] * 3 + [f'0.4 * sin({below})'])}")


def helper(w: Writer) -> None:
    name, inputs = w.name("part"), [Array("a", ("n",)), Array("b", ("n",))]
    outputs = [Array("c", ("n",))] * w.chance(0.65)
    sources = inputs + outputs * w.pick([0, 0, 3])
    scope = Scope(sources, outputs, ["s"], ["r"], extents=["n"], disorder=w.pick(DISORDERS))
    with routine(w, w.language.routine(name, inputs, outputs, w.chance(0.4)), scope, "n"):
        w.declarations.append(w.language.declare_scalar("r", True))
        w.say(f"r = {w.pick(['0.0', 's'])}")
        if not outputs and w.chance(0.6):
            descent(w, name, inputs)
        else:
            with w.part(), w.loop("n"):
                w.scope.counters *= 2  # so that a call, which may itself be in loops, nests few more
                statements(w, w.pick([1, 1, 2]))
    w.helpers.append(Helper(name, bool(outputs), max(map(len, w.nests), default=1)))
    w.nests.clear()


def top(w: Writer) -> None:
    shapes = [("n",), w.pick(SHAPES), ("n",), w.pick(SHAPES), ("2",)]
    shapes[3] = w.pick([shapes[1], shapes[3]])
    w.arguments = [Array(name, shape) for name, shape in zip("xwuvy", shapes)]
    x, weights, u, v, y = w.arguments
    first, second = (w.language.element(y, [str(w.language.base + i)]) for i in range(2))
    with routine(w, w.language.head(w.arguments), Scope([x, weights], extents=["n", "m"]), "n * m"):
        with w.block(w.language.branch("n < 0")):  # never, but each argument now gets a derivative
            starts = [w.language.element(array, [str(w.language.base)] * len(array.shape)) for array in w.arguments]
            w.say(*(f"{start} = {' + '.join(starts)}" for start in starts[2:]))
        w.let(second)
        total = w.let("0.0")
        w.scope.values, w.scope.sums = w.scope.values[:1], [total, total, total, first]
        arrays = [u, v]
        for _ in range(w.pick([0, 0, 1, 2])):
            arrays.append(w.local_array(w.pick([*shapes[:4], ("m",)])))
            fill(w, arrays[-1])
        for _ in range(w.pick([1, 2, 2, 3])):
            w.scope.targets = w.rng.sample(arrays, w.pick([0, 1, 1, 1, 2]))
            w.scope.sources = [x, weights, *(array for array in arrays if array not in w.scope.targets)]
            w.scope.sources += w.scope.targets * w.pick([0, 0, 0, 4])  # an update in place
            w.scope.disorder = w.pick(DISORDERS)
            with w.part():
                w.pick([nest] * 4 + [table, lambda w: statements(w, 1)] + [time_steps] * bool(w.scope.targets))(w)
        for array in arrays[2:]:
            if w.chance(0.6):
                with w.part(), sweep(w, array.shape, True) as counters:
                    w.say(f"{total} = {total} + 0.01 * {w.real(w.language.element(array, counters), depth=0)}")
        w.say(f"{second} = {w.pick([total, f'{total} / (1.0 + {total} * {total})'])}")


def generate(seed: int, language: Language) -> Writer:
    w = Writer(seed, language)
    w.lines.append(language.helpers().opening)
    for _ in range(w.pick([0, 1, 2, 2])):
        helper(w)
    w.lines.append(language.helpers().closing)
    top(w)
    return w
