"""The text of a random program so far, and the expressions that may be written next.

Every real stays near [-2, 2] and every expression roughly contracts, so that long loops neither overflow nor turn
chaotic. Every array has `length` elements, all set, and every subscript is known to be within them.
"""
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

T = TypeVar("T")

FORMULAS = [
    "0.5 * ({a} + {b})", "0.5 * ({a} - {b})", "0.4 * {a} * {b}", "0.4 * {a} * {b}", "0.3 * {a} * {a}",
    "(0.6 * {a} + {k})", "({k} * {a} - 0.2 * {b} * {c})", "{a} / (1.5 + {b} * {b})", "sin({a})", "cos({a} + {k})",
    "tanh({a} - {b})", "exp(-0.5 * {a} * {a})", "log(1.0 + {a} * {a})", "sqrt(0.5 + 0.5 * {a} * {a})",
    "pow(1.0 + {a} * {a}, 0.3)", "fabs({a} - {k})", "fmax({a}, {b} - {k})", "({a} > {k} ? {b} : 0.5 * {c})", "(-{a})",
]


class Integer(NamedTuple):
    """An expression between 0 and `most`."""
    text: str
    most: int


class Callee(NamedTuple):
    name: str
    kind: str
    cost: int


@dataclass
class Scope:
    """What a statement may use."""
    scalars: list[str] = field(default_factory=list)
    constants: list[str] = field(default_factory=list)  # reals that it may only read
    arrays: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)  # arrays that it may only read
    vectors: list[str] = field(default_factory=list)
    counters: list[Integer] = field(default_factory=list)
    spare_counters: list[str] = field(default_factory=list)  # declared at the top, as in C89
    exits: list[str] = field(default_factory=list)
    trips: int = 1  # how often it runs, at most
    depth: int = 0

    def copy(self) -> "Scope":
        return replace(self, **{name: list(value) for name, value in vars(self).items() if isinstance(value, list)})


class Writer:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.n = self.pick([self.rng.randint(0, 4), self.rng.randint(5, 12), self.rng.randint(5, 40),
                            self.rng.randint(5, 40), self.rng.randint(257, 300)])
        self.m = self.pick([0, 1, 2, 3, 3, 4, 5, 9])
        self.length = max(self.n, self.m * self.m, 8) + 4
        self.lines: list[str] = []
        self.parts: list[range] = []  # of lines that can be left out
        self.callees: list[Callee] = []
        self.scope = Scope()
        self.names = 0
        self.cost = 0
        # Programs differ more when each has only some of the forms.
        self.formulas = self.rng.sample(FORMULAS, self.rng.randint(3, len(FORMULAS)))

    def pick(self, choices: Sequence[T]) -> T:
        return self.rng.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def say(self, *lines: str) -> None:
        self.cost += self.scope.trips
        self.lines += ["    " * self.scope.depth + line for line in lines]

    @contextmanager
    def part(self) -> Iterator[None]:
        start = len(self.lines)
        yield
        self.parts.append(range(start, len(self.lines)))

    @contextmanager
    def block(self, opening: str = "", closing: str = "") -> Iterator[Scope]:
        self.say(f"{opening} {{".lstrip())
        outer, self.scope = self.scope, self.scope.copy()
        self.scope.depth += 1
        yield self.scope
        self.scope = outer
        self.say(f"}} {closing}".rstrip())

    def number(self) -> str:
        return f"{self.rng.uniform(0.1, 0.7):.3f}"

    def counter(self) -> Integer:
        counters = self.scope.counters or [Integer(str(self.rng.randrange(4)), 3)]
        return counters[-1] if self.chance(0.7) else self.pick(counters)

    def subscript(self) -> str:
        i, j, shift = self.counter(), self.counter(), self.rng.randint(1, 3)
        forms = [i] * 8 + [
            Integer(f"{i.text} + {shift}", i.most + shift), Integer(f"{i.text} + 1", i.most + 1),
            Integer(f"{j.text} * m + {i.text}", j.most * self.m + i.most), Integer(f"2 * {i.text}", 2 * i.most),
            Integer(f"{i.text} + {j.text}", i.most + j.most), Integer(f"LENGTH - 1 - {i.text}", i.most),
            Integer(f"order[{i.text}]", i.most), Integer(f"({i.text} * 3 + 1) % LENGTH", 0), Integer(str(shift), 3)]
        return self.pick([form for form in forms if form.most < self.length]).text

    def array(self) -> str:
        return self.pick(self.scope.arrays)

    def source(self) -> str:
        return self.pick(self.scope.arrays + self.scope.sources)

    def place(self) -> str:
        if self.scope.vectors and self.chance(0.2):
            return f"{self.pick(self.scope.vectors)}.{self.pick(['u', 'v', 'w[0]', 'w[1]'])}"
        if self.scope.arrays and self.chance(0.6 if self.scope.counters else 0.3):
            return f"{self.array()}[{self.subscript()}]"
        return self.pick(self.scope.scalars)

    def leaf(self) -> str:
        if self.scope.constants and self.chance(0.25):
            return self.pick(self.scope.constants)
        if self.scope.arrays and self.chance(0.35):
            return f"{self.source()}[{self.subscript()}]"
        return self.place()

    def real(self, leaf: Callable[[], str] | None = None, depth: int = 2) -> str:
        if depth == 0 or self.chance(0.15):
            return (leaf or self.leaf)()
        a, b, c = (self.real(leaf, self.rng.randrange(depth)) for _ in range(3))
        a, b, c = (f"({text})" if " " in text and not text.endswith("]") else text for text in (a, b, c))
        pure = [callee.name for callee in self.callees if callee.kind == "formula"]
        if pure and self.chance(0.12):
            return f"{self.pick(pure)}({a}, {b})"
        return self.pick(self.formulas).format(a=a, b=b, c=c, k=self.number())

    def condition(self) -> str:
        i = self.counter().text
        active = f"{self.real(depth=1)} {self.pick('<>')} {self.number()}"
        return self.pick([active, active, f"{self.leaf()} > {self.leaf()} + 0.0137", f"{i} % 3 == 1", f"{i} > m",
                          f"{i} % 2 == 0 && {active}", f"n < 6 || {active}", f"order[{i}] > 3"])

    def weight(self) -> str:
        """Small enough for a term that is added on every trip."""
        return f"{0.5 / self.scope.trips:.3g}"
