"""The text of a nest so far, and the elements and expressions that may be written next.

Every subscript is within its extent for all n and m from 0 up, and every element is set before it is read.
"""
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from .languages import Array, Block, Fortran, Language, Shape, plus

T = TypeVar("T")

CHEAP = ["0.5 * ({a} + {b})", "0.4 * {a} * {b}", "0.4 * {a} * {b}", "0.3 * {a} * {a}", "(0.6 * {a} + {k})",
         "({k} * {a} - 0.2 * {b} * {c})"]
OTHERS = ["{a} / (1.5 + {b} * {b})", "sin({a})", "tanh({a} - {b})", "exp(-0.5 * {a} * {a})", "log(1.0 + {a} * {a})",
          "sqrt(0.5 + 0.5 * {a} * {a})", "fabs({a} - {k})", "fmax({a}, {b} - {k})", "merge({b}, 0.5 * {c}, {a} > {k})"]


class Counter(NamedTuple):
    """It stays `below` elements from the start of its extent, and `above` from the end."""
    name: str
    extent: str
    below: int = 0
    above: int = 0


class Helper(NamedTuple):
    name: str
    writes: bool
    depth: int  # of its loops


@dataclass
class Scope:
    """What a statement may use."""
    sources: list[Array] = field(default_factory=list)
    targets: list[Array] = field(default_factory=list)
    values: list[str] = field(default_factory=list)  # reals to read
    sums: list[str] = field(default_factory=list)  # reals to write
    counters: list[Counter] = field(default_factory=list)
    trips: Shape = ()  # the extents of all the loops around it
    extents: list[str] = field(default_factory=list)
    exits: list[str] = field(default_factory=list)
    # The chance of each choice that ties trips together. Most nests need few to be optimised at all.
    disorder: float = 0.0
    is_aliased: bool = False  # whether two of the arrays may be one
    depth: int = 1

    def copy(self) -> "Scope":
        return replace(self, **{name: list(value) for name, value in vars(self).items() if isinstance(value, list)})


class Writer:
    def __init__(self, seed: int, language: Language) -> None:
        self.rng = random.Random(seed)
        self.language = language
        self.is_fortran = isinstance(language, Fortran)
        self.lines: list[str] = []
        self.parts: list[range] = []  # of lines that can be left out
        self.arguments: list[Array] = []
        self.helpers: list[Helper] = []
        self.scope = Scope()
        self.declarations: list[str] = []  # of the routine being written
        self.owned: list[Array] = []  # that it allocates on entry
        self.nests: set[Shape] = set()  # the extents of the loops around each statement
        self.names = 0
        self.taste = self.rng.randrange(1000)
        self.feedback = self.pick([0.0, 0.0, 0.06])  # the chance that an operand is a running sum
        self.may_be_empty = self.chance(0.4)  # which C does not allow an automatic array to be
        self.declares_early = self.chance(0.3) or self.is_fortran
        self.formulas = CHEAP + self.rng.sample(OTHERS, self.pick([0, 0, 1, 2, 4]))

    def pick(self, choices: Sequence[T]) -> T:
        return self.rng.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def is_unruly(self) -> bool:
        return self.chance(self.scope.disorder)

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def line(self, text: str) -> None:
        self.lines.append("    " * self.scope.depth + self.language.spell(text))

    def say(self, *statements: str) -> None:
        for statement in statements:
            self.line(statement + self.language.end)

    @contextmanager
    def part(self) -> Iterator[None]:
        start = len(self.lines)
        yield
        self.parts.append(range(start, len(self.lines)))

    @contextmanager
    def block(self, block: Block) -> Iterator[Scope]:
        self.line(block.opening)
        outer, self.scope = self.scope, self.scope.copy()
        self.scope.depth += 1
        yield self.scope
        self.scope = outer
        self.line(block.closing)

    def variable(self, stem: str, is_real: bool) -> str:
        name = self.name(stem)
        self.declarations.append(self.language.declare_scalar(name, is_real))
        return name

    def let(self, value: str) -> str:
        """A new real that later statements of the block may read."""
        name = self.variable("s", True) if self.declares_early else self.name("s")
        self.say(f"{'' if self.declares_early else 'double '}{name} = {value}")
        self.scope.values += [name] * 2
        return name

    def local_array(self, shape: Shape, storage: str = "", is_here: bool = False) -> Array:
        """It is not yet set. One that `is_here` is made at this point, for the caller to release."""
        is_fixed = all(extent.isdigit() for extent in shape)
        may_be_automatic = is_fixed or self.is_fortran or not self.may_be_empty
        array = Array(self.name("t"), shape, storage or self.pick(["heap"] + ["automatic"] * 2 * may_be_automatic))
        if is_here and not self.is_fortran:
            self.line(self.language.declare(array))
        else:
            self.declarations.append(self.language.declare(array))
        if array.storage == "heap" and is_here:
            self.say(self.language.allocate(array))
        elif array.storage == "heap":
            self.owned.append(array)
        return array

    @contextmanager
    def loop(self, extent: str, is_whole: bool = False) -> Iterator[Counter]:
        """A whole loop visits every element, and no statement leaves it."""
        base = self.language.base
        below, above = (0, 0) if is_whole else self.pick([(0, 0)] * 6 + [(1, 1), (1, 1), (1, 0), (0, 1), (2, 2)])
        first, last = str(base + below), plus(extent, base - 1 - above)
        outer = [counter for counter in self.scope.counters if counter.extent == extent]
        if outer and not is_whole and self.chance(0.5):
            i = self.pick(outer).name
            i = i if self.declares_early else f"(int){i}"
            first, last, below, above = self.pick([
                (str(base), plus(i, -1), 0, 1), (str(base), i, 0, 0), (i, plus(extent, base - 1), 0, 0),
                (plus(i, 1), plus(extent, base - 1), 1, 0)])
        step = self.pick([1] * 5 + [-1] if is_whole else [1] * 12 + [-1, -1, -1, 2, 3, -2])
        name = self.variable("i", False) if self.declares_early else self.name("i")
        kinds = ["int"] * 6 + ["long"] + ["size_t", "unsigned"] * (is_whole and step > 0)
        kind = "" if self.declares_early else self.pick(kinds)
        with self.block(self.language.loop(name, first, last, step, kind)) as scope:
            scope.counters.append(Counter(name, extent, below, above))
            scope.trips += (extent,)
            self.nests.add(scope.trips)
            scope.exits = [] if is_whole else [self.language.leave, self.language.skip]
            yield scope.counters[-1]

    def number(self) -> str:
        return f"{self.rng.uniform(0.1, 0.7):.4f}"

    def indirect(self, counter: str) -> str:
        return self.language.element(Array("p", ("n",)), [counter])

    def subscript(self, extent: str, taken: list[Counter], may_shift: bool) -> str:
        base = self.language.base
        counters = [counter for counter in self.scope.counters if counter.extent == extent]
        if not counters:
            return str(base + self.rng.randrange(int(extent)))
        fresh = [counter for counter in counters if counter not in taken] or counters
        i = fresh[-1] if self.chance(0.7) else self.pick(fresh)
        taken.append(i)
        if self.chance(self.scope.disorder / 2):
            indirect = [self.indirect(i.name)] * 3
            return self.pick([f"{plus(extent, 2 * base - 1)} - {i.name}", str(base), plus(extent, base - 1),
                              plus(f"mod({i.name} + 1, {extent})", base),
                              *(indirect if extent == "n" and "m" in self.scope.extents else [])])
        return plus(i.name, self.rng.randint(-i.below, i.above) if may_shift else 0)

    def subscripts(self, shape: Shape, may_shift: bool = True) -> list[str]:
        taken: list[Counter] = []
        return [self.subscript(extent, taken, may_shift) for extent in reversed(shape)][::-1]

    def can_subscript(self, shape: Shape) -> bool:
        return all(extent.isdigit() or any(c.extent == extent for c in self.scope.counters) for extent in shape)

    def element(self, arrays: Sequence[Array], may_shift: bool = True) -> str | None:
        """Preferably of an array that the innermost loop runs along."""
        usable = [array for array in arrays if self.can_subscript(array.shape)]
        moving = [array for array in usable if self.scope.counters and self.scope.counters[-1].extent in array.shape]
        if not usable:
            return None
        array = self.pick(moving if moving and self.chance(0.8) else usable)
        return self.language.element(array, self.subscripts(array.shape, may_shift))

    def leaf(self) -> str:
        if self.scope.sums and self.chance(self.scope.disorder / 3 + self.feedback):
            return self.pick(self.scope.sums)
        arrays = self.scope.targets if self.is_unruly() else self.scope.sources
        return (self.element(arrays) if self.chance(0.75) else None) or self.pick(self.scope.values)

    def real(self, *needed: str, depth: int = 2) -> str:
        """An expression that roughly contracts, and that depends on the `needed` ones."""
        if not needed and (depth <= 0 or self.chance(0.15)):
            return self.leaf()
        operands = [*needed, *(self.real(depth=self.rng.randrange(max(depth, 1))) for _ in range(3))]
        a, b, c = (f"({text})" if " " in text and text[-1] != "]" else text for text in operands[:3])
        formula = self.pick([formula for formula in self.formulas if len(needed) < 2 or "{b}" in formula])
        return formula.format(a=a, b=b, c=c, k=self.number())

    def condition(self) -> str:
        i = self.pick(self.scope.counters).name if self.scope.counters else "n"
        active = f"{self.real(depth=1)} {self.pick('<>')} {self.number()}"
        return self.pick([active, active, active, f"mod({i}, 3) == 1", f"{i} > 4", f"n > 7 && {active}"])

    def weight(self) -> str:
        """Small enough for a term that is added on every trip."""
        return self.pick([f"{0.5 / 8 ** len(self.scope.counters):.6f}", "0.01"])
