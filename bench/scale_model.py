"""Makes up a model code of a given length, in the manner of an ocean or flow solver, for scale_text.py to write out.

`model(x, cost)` sets the fields from `x`, steps them in time, and sums a misfit. Under it is a call graph 8 to 10
deep, of routines of 20 to 300 lines. They belong to packages, each with a file and a dozen global arrays, in a module
or in COMMON. One routine in eight has a second caller, and all call into a shared library of small kernels. Nearly
every assignment to a real is active. The seed and the length decide everything, and both languages get one program.
"""
import random
from dataclasses import dataclass, field
from typing import NamedTuple, Union

AXES = {1: "k", 2: "ij", 3: "ijk"}
EXTENTS = {"i": "nx", "j": "ny", "k": "nz"}
SIZES = {"nx": 90, "ny": 40, "nz": 15}
LINES_PER_PACKAGE = 2400
DEEPEST_ROUTINE = 8


class Array(NamedTuple):
    name: str
    rank: int
    package: int = -1  # for a local or a dummy


class Assign(NamedTuple):
    target: str
    value: str


class Call(NamedTuple):
    callee: "Routine"
    arguments: list[str]


class Loop(NamedTuple):
    counter: str
    first: str
    last: str
    body: list["Statement"]


class Branch(NamedTuple):
    test: str
    body: list["Statement"]
    other: list["Statement"]


# Expressions are in C's operators, with subscripts in braces: `u{i+1,j,k}`.
Statement = Union[Assign, Call, Loop, Branch]


@dataclass(eq=False)
class Routine:
    name: str
    package: int
    depth: int
    dummies: list[Array] = field(default_factory=list)  # after them comes a real, `dt`
    is_function: bool = False  # of three reals, with no dummy arrays
    locals: list[Array] = field(default_factory=list)
    globals: list[Array] = field(default_factory=list)
    scalars: list[str] = field(default_factory=list)
    callees: list["Routine"] = field(default_factory=list)
    functions: list["Routine"] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)


@dataclass
class Package:
    fields: list[Array]  # the model changes these
    metrics: list[Array]  # these are passive
    routines: list[Routine] = field(default_factory=list)


class Author:
    """Writes one routine's body."""

    def __init__(self, rng: random.Random, routine: Routine, fields: list[Array], metrics: list[Array],
                 library: list[Routine]) -> None:
        self.rng, self.routine, self.metrics, self.library = rng, routine, metrics, library
        routine.globals = fields + metrics
        self.readable = fields + routine.dummies
        self.writable = fields + routine.dummies[:1]
        self.pending = list(routine.locals)  # not yet set
        self.fresh: list[Array] = []  # set, and not yet read

    def element(self, arrays: list[Array], axes: str, is_shifted: bool) -> str:
        fitting = [array for array in arrays if set(AXES[array.rank]) <= set(axes)]
        if not fitting:
            return "dt"
        array = self.rng.choice(fitting)
        if array in self.fresh and is_shifted:
            self.fresh.remove(array)
        moved = self.rng.choice(axes) if is_shifted and self.rng.random() < 0.45 else ""
        subscripts = (axis + self.rng.choice(["+1", "-1"]) * (axis == moved) for axis in AXES[array.rank])
        return f"{array.name}{{{','.join(subscripts)}}}"

    def operand(self, axes: str, known: list[str], unread: list[str]) -> str:
        if unread:
            return unread.pop()
        if known and self.rng.random() < 0.3:
            return self.rng.choice(known)
        return self.element(self.fresh * 3 + self.readable, axes, True)

    def expression(self, axes: str, known: list[str], unread: list[str]) -> str:
        forms = ["{a} - {b}", "{c}*({a} + {b})", "{a}*{b}", "{m}*({a} - {b})", "{a} + dt*{b}", "{c}*{a}*{m}",
                 "{a}*{b} - {c}*{d}", "{c}*({a} + {b})*{m} - {c}*{d}", "{a}/(1.0 + {b}*{b})"] * 3
        forms += ["sqrt({c} + {a}*{a})", "{a}*exp(-{c}*abs({b}))", "max({a}, {c}*{b})", "tanh({a})*{m}"]
        functions = [routine for routine in self.library if routine.is_function]
        if functions and self.rng.random() < 0.03:
            self.routine.functions.append(self.rng.choice(functions))
            forms = [self.routine.functions[-1].name + "({a}, {b}, dt)"]
        form = self.rng.choice(forms)
        operands = {name: self.operand(axes, known, unread) for name in "abd" if f"{{{name}}}" in form}
        return form.format(c=self.rng.randint(5, 50) / 100, m=self.element(self.metrics, axes, False), **operands)

    def update(self, axes: str, known: list[str], unread: list[str]) -> Assign:
        target = self.element([array for array in self.writable if AXES[array.rank] == axes], axes, False)
        value = self.expression(axes, known, unread)
        return Assign(target, f"{target} + dt*({value})" if self.rng.random() < 0.6 else value)

    def temporaries(self, axes: str, count: int, known: list[str], unread: list[str]) -> list[Statement]:
        statements: list[Statement] = []
        for _ in range(count):
            name = f"t{len(known) + 1}"
            statements.append(Assign(name, self.expression(axes, known, unread if self.rng.random() < 0.6 else [])))
            known.append(name)
            unread.append(name)
        self.routine.scalars = max(self.routine.scalars, list(known), key=len)
        return statements

    def nest(self, axes: str, body: list[Statement], margin: int = 1) -> Statement:
        for axis in axes:
            body = [Loop(axis, str(1 + margin), EXTENTS[axis] + "-1" * margin, body)]
        return body[0]

    def stencil(self) -> Statement:
        axes = AXES[self.rng.choice(self.writable).rank]
        known: list[str] = []
        unread: list[str] = []
        body = self.temporaries(axes, self.rng.choice([0, 0, 1, 2, 3, 4, 6, 10]), known, unread)
        if self.rng.random() < 0.25:
            test = f"{self.rng.choice([self.operand(axes, known, []), self.element(self.metrics, axes, False)])} > 0.2"
            other: list[Statement] = [self.update(axes, known, list(unread))] if self.rng.random() < 0.6 else []
            body.append(Branch(test, [self.update(axes, known, unread)], other))
        body.append(self.update(axes, known, unread))
        while unread or self.rng.random() < 0.3:
            body.append(self.update(axes, known, unread))
        return self.nest(axes, body)

    def work_array(self) -> Statement:
        array = self.pending.pop()
        axes = AXES[array.rank]
        value = f"{self.element(self.readable, axes, False)}*{self.element(self.metrics, axes, False)}"
        for arrays in (self.readable, self.writable, self.fresh):
            arrays.append(array)
        return self.nest(axes, [Assign(self.element([array], axes, False), value)], margin=0)

    def reduction(self) -> list[Statement]:
        axes = AXES[self.rng.choice(self.writable).rank]
        return [Assign("total", "0.0"), self.nest(axes, [Assign("total", f"total + {self.expression(axes, [], [])}")]),
                self.nest(axes, [self.update(axes, [], ["(0.001*total)"])])]

    def bookkeeping(self) -> list[Statement]:
        counter = f"ncalls{self.routine.package}"
        return [Assign(counter, f"{counter} + 1"),
                Branch(f"{counter} > {self.rng.randint(10, 999)}", [Assign(counter, "0")], [])]

    def call(self, callee: Routine) -> list[Statement]:
        """Nothing if there are too few arrays of the right ranks, since Fortran forbids passing one twice."""
        arguments: list[str] = []
        for dummy in callee.dummies:
            shared = self.writable if not arguments else self.readable
            choices = [array.name for array in shared if array.rank == dummy.rank and array.name not in arguments]
            if not choices and callee.package == 0:
                return []
            if not choices or callee.package > 0:
                # A routine with globals of its own gets work arrays, so that no dummy is one of those globals.
                choices = [self.spare(dummy.rank, arguments)]
            arguments.append(self.rng.choice(choices))
        setup = [self.work_array() for _ in list(self.pending)] if callee.package > 0 else []
        return [*setup, Call(callee, arguments)]

    def spare(self, rank: int, taken: list[str]) -> str:
        for array in self.routine.locals:
            if array.rank == rank and array.name not in taken:
                return array.name
        self.routine.locals.append(Array(f"w{len(self.routine.locals) + 1}", rank))
        self.pending.append(self.routine.locals[-1])
        return self.routine.locals[-1].name

    def step(self) -> list[Statement]:
        kind = self.rng.random()
        kernels = [routine for routine in self.library if not routine.is_function]
        if self.pending and kind < 0.5:
            return [self.work_array()]
        if kind < 0.2 and kernels:
            return self.call(self.rng.choice(kernels))
        if kind < 0.26:
            return self.reduction()
        if kind < 0.32 and self.routine.package > 0:
            return self.bookkeeping()
        if kind < 0.42 and self.routine.package > 0:
            return [Branch(f"scheme{self.routine.package} == {self.rng.randint(0, 2)}", [self.stencil()],
                           [self.stencil()])]
        return [self.stencil()]

    def write(self, lines: int) -> None:
        body = self.routine.body
        for part, callee in enumerate([*self.routine.callees, None], 1):
            while count_lines(body) < lines * part / (len(self.routine.callees) + 1):
                body += self.step()
            body += self.call(callee) if callee else []
        body += [self.stencil() for _ in self.fresh[:2]]


def count_lines(body: list[Statement]) -> int:
    lines = len(body)
    for statement in body:
        if isinstance(statement, Loop):
            lines += 1 + count_lines(statement.body)
        elif isinstance(statement, Branch):
            lines += 1 + bool(statement.other) + count_lines(statement.body + statement.other)
    return lines


def make_dummies(rng: random.Random, count: int) -> list[Array]:
    rank = rng.choice([1, 2, 3, 3, 3])
    return [Array(f"a{number + 1}", rank) for number in range(count)]


def make_library(rng: random.Random, count: int) -> Package:
    """Kernels and scalar functions, with no globals. Some kernels call the first few."""
    library: list[Routine] = []
    for number in range(count):
        routine = Routine(f"util{number}", 0, 0, is_function=number % 4 == 0)
        if routine.is_function:
            routine.scalars = ["t1", "t2"]
            routine.body = [Assign("t1", f"a*a + {rng.randint(5, 50) / 100}*b"), Assign("t2", "1.0 + dt*b*b"),
                            Branch("t1 > 1.0", [Assign("t1", "sqrt(t1)")], []), Assign("res", "t1/t2")]
        else:
            routine.dummies = make_dummies(rng, rng.randint(2, 3))
            Author(rng, routine, [], [], library[:6]).write(rng.randint(10, 40))
        library.append(routine)
    return Package([], [], library)


def make_package(rng: random.Random, number: int) -> Package:
    ranks = [1, 2, 3, 3, 3, 3, 3, 2, *(rng.choice([1, 2, 3, 3]) for _ in range(rng.randint(0, 4)))]
    return Package([Array(f"f{number}_{index}", rank, number) for index, rank in enumerate(ranks)],
                   [Array(f"m{number}_{rank}", rank, number) for rank in AXES])


def make_head(packages: list[Package], roots: list[Routine]) -> Routine:
    """Gives each package a routine that sets its arrays and one that sums them, and returns the head."""
    head = Routine("model", 0, 0)
    misfits: list[Statement] = []
    for number, package in enumerate(packages[1:], 1):
        start = Routine(f"start{number}", number, 1, [Array("a1", 3)], globals=package.fields + package.metrics)
        misfit = Routine(f"misfit{number}", number, 1, [Array("a1", 3)], globals=package.fields)
        package.routines += [start, misfit]
        for rank, axes in AXES.items():
            place = f"{{{','.join(axes)}}}"
            whole = f"a1{{{','.join(axis if axis in axes else '1' for axis in 'ijk')}}}"
            fields = [array.name + place for array in package.fields if array.rank == rank]
            sets: list[Statement] = [Assign(name, f"{0.1 * (index + 1):.1f}*{whole}") for index, name in enumerate(fields)]
            sets.append(Assign(package.metrics[rank - 1].name + place, f"0.1 + 0.02*{axes[0]}"))
            sums: list[Statement] = [Assign(whole, f"{whole} + dt*{name}*{name}") for name in fields]
            for axis in axes:
                sets, sums = [Loop(axis, "1", EXTENTS[axis], sets)], [Loop(axis, "1", EXTENTS[axis], sums)]
            start.body += sets
            misfit.body += sums
        head.body.append(Call(start, ["x"]))
        misfits.append(Call(misfit, ["w1"]))
    clear: list[Statement] = [Assign("w1{i,j,k}", "0.0")]
    total: list[Statement] = [Assign("cost", "cost + w1{i,j,k}")]
    for axis in "ijk":
        clear, total = [Loop(axis, "1", EXTENTS[axis], clear)], [Loop(axis, "1", EXTENTS[axis], total)]
    head.locals = [Array("w1", 3)]
    head.body = [Assign("dt", "0.01"), *head.body, Loop("step", "1", "3", [Call(root, []) for root in roots]), *clear,
                 *misfits, Assign("cost", "0.0"), *total]
    return head


def make_model(lines: int, seed: int) -> list[Package]:
    """Package 0 is the library, and the last holds only the head. `lines` is met within a few per cent."""
    rng = random.Random(seed)
    count = max(lines // LINES_PER_PACKAGE, 1)
    packages = [make_library(rng, 8 + lines // 1500), *(make_package(rng, number + 1) for number in range(count))]
    roots: list[Routine] = []
    for number, package in enumerate(packages[1:], 1):
        lengths: list[int] = []
        # Declarations, work arrays and the library make up the rest.
        while sum(lengths) + 25 * len(lengths) < 0.92 * lines / count:
            lengths.append(min(max(int(rng.lognormvariate(4.0, 0.8)), 12), 280))
            callers = [routine for routine in package.routines[-6:] if routine.depth < DEEPEST_ROUTINE]
            caller = rng.choice(callers) if callers else None
            routine = Routine(f"p{number}_r{len(lengths)}", number, caller.depth + 1 if caller else 1)
            routine.locals = [Array(f"w{index + 1}", rng.choice([1, 2, 3])) for index in range(rng.randint(0, 2))]
            routine.dummies = make_dummies(rng, rng.choice([0, 0, 1, 2, 3])) if caller else []
            (caller.callees if caller else roots).append(routine)
            others = [other for other in package.routines if other.depth < routine.depth and other is not caller]
            if others and rng.random() < 1 / 8:
                rng.choice(others).callees.append(routine)
            package.routines.append(routine)
        for routine, length in zip(package.routines, lengths):
            # Package 1 holds the prognostic fields, which all the others work on too.
            foreign = rng.sample(packages[1].fields, 2) + rng.sample(rng.choice(packages[1:]).fields, 1)
            fields = list(dict.fromkeys(rng.sample(package.fields, rng.randint(3, 6)) + foreign))
            Author(rng, routine, fields, package.metrics, packages[0].routines).write(length)
    return [*packages, Package([], [], [make_head(packages, roots)])]
