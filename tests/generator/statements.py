"""The statements of a random program: the patterns of numerical code, around further random statements."""
from collections.abc import Callable, Sequence

from .loops import MOST_TRIPS, bound, counted, loop
from .writer import Integer, Writer

DEEPEST = 5


def statements(w: Writer, most: int = 3) -> None:
    for _ in range(w.rng.randint(min(most, 1), most)):
        is_simple = w.chance(0.15 + 0.85 * (w.scope.depth - 1) / (DEEPEST - 1))
        with w.part():
            w.pick(SIMPLE if is_simple else COMPOUND)(w)


def assign(w: Writer) -> None:
    place = w.place()
    w.say(w.pick([f"{place} = {w.real()};", f"{place} = {w.real()};", f"{place} = {w.leaf()};",
                  f"{place} = 0.7 * {place} + 0.3 * {w.real()};", f"{place} += {w.weight()} * {w.real()};",
                  f"{place} -= {w.weight()} * {w.real()};", f"{place} *= 1.0 - {w.weight()} * sin({w.real()});",
                  f"{place} /= 1.0 + {w.weight()} * fabs({w.leaf()} + 3.0);", f"{place} = {w.number()};"]))


def temporary(w: Writer) -> None:
    name = w.name("t")
    w.say(f"double {name} = {w.real()};")
    w.scope.scalars += [name] * 2


def swap(w: Writer) -> None:
    a, b, t = w.place(), w.place(), w.pick(w.scope.scalars)
    w.say(f"{t} = {a}; {a} = {b}; {b} = {t};")


def leave(w: Writer) -> None:
    if w.scope.exits:
        w.say(f"if ({w.condition()}) {w.pick(w.scope.exits)}")


def call(w: Writer) -> None:
    affordable = [c for c in w.callees if c.kind == "kernel" and c.cost * w.scope.trips < 20 * MOST_TRIPS]
    if not affordable:
        return
    callee = w.pick(affordable)
    w.cost += callee.cost * w.scope.trips
    target = w.pick(["", f"{w.place()} = ", f"{w.pick(w.scope.scalars)} = "])
    scalar = w.pick([w.number(), w.leaf(), w.leaf()])
    w.say(f"{target}{callee.name}({w.pick(['n', 'n', 'n / 2'])}, m, {w.array()}, {w.source()}, {scalar}, "
          f"{w.rng.randrange(3)});")


def vector(w: Writer) -> None:
    name, others = w.name("v"), w.scope.vectors
    if others and w.chance(0.6):
        a, b, c = (w.pick(others) for _ in range(3))
        w.say(w.pick([f"{a} = {b};", f"{a} = blend({b}, {c});", f"turn(&{a}, &{b});",
                      f"{w.place()} = dot(&{a}, &{b});"]))
    else:
        w.say(f"Vector {name} = {{{w.real()}, {w.leaf()}, {{{w.leaf()}, {w.number()}}}}};")
        others.append(name)


def copy(w: Writer) -> None:
    a, b, count = w.array(), w.source(), w.pick(["n", "m", "3"])
    w.say(w.pick([f"memmove({a} + {w.rng.randrange(3)}, {b} + {w.rng.randrange(3)}, {count} * sizeof(double));",
                  f"memcpy({a}, {b} + LENGTH / 2 + 1, 3 * sizeof(double));" if a == b else
                  f"memmove({a}, {b}, LENGTH * sizeof *{a});", f"memset({a}, 0, {count} * sizeof(double));"]))


def branch(w: Writer) -> None:
    for opening in [f"if ({w.condition()})", f"else if ({w.condition()})", "else"][::w.pick([1, 2, 2, 3])]:
        with w.block(opening):
            statements(w, 2)


def switch(w: Writer) -> None:
    with w.block(f"switch (({w.counter().text} + ({w.condition()})) % 3)") as scope:
        scope.exits = [exit for exit in scope.exits if exit != "break;"]
        for label in ("case 0:", "case 1:", "default:"):
            with w.block(label, w.pick(["break;", "break;", ""])):
                statements(w, 1)


def skip(w: Writer) -> None:
    label = w.name("done")
    with w.block("", f"{label}:;") as scope:
        scope.exits.append(f"goto {label};")
        statements(w)
        leave(w)
        assign(w)


def repeat(w: Writer) -> None:
    with loop(w):
        statements(w)


def elementwise(w: Writer) -> None:
    """A map or a stencil, in place or not."""
    with counted(w) as i:
        def neighbour() -> str:
            return w.pick([f"{w.source()}[{i}{w.pick(['', '', ' + 1', ' + 2'])}]"] * 4 + w.scope.scalars[-1:])
        for _ in range(w.rng.randint(1, 3)):
            target = w.pick([f"{w.array()}[{i}{w.pick(['', '', ' + 1'])}]"] * 4 + w.scope.scalars[-1:])
            with w.part():
                w.say(f"{target} {w.pick(['=', '=', '+= 0.1 *'])} {w.real(neighbour)};")


def reduce(w: Writer) -> None:
    limit = bound(w)
    total = w.pick([w.name("sum"), "shared"] if "shared" in w.scope.scalars else [w.name("sum")])
    with w.block() as outer:
        w.say(f"{'' if total == 'shared' else 'double '}{total} = {w.pick(['0.0', '0.0', w.leaf()])};")
        outer.scalars = [name for name in outer.scalars if name != total]
        outer.exits = []
        with counted(w, limit):
            if w.chance(0.5):
                statements(w)
            w.say(w.pick([f"{total} += {w.real()};", f"{total} += {w.leaf()} * {w.leaf()};",
                          f"{total} = {total} - {w.real()};", f"if ({w.condition()}) {total} += {w.real()};",
                          f"{total} *= 1.0 + {w.weight()} * {w.real()};"]))
        w.say(f"{total} /= {2 * limit.most + 2};", f"{w.place()} = {w.pick(['sin', ''])}({total});")


def search(w: Writer) -> None:
    best, where, array = w.name("best"), w.name("at"), w.source()
    with w.block():
        w.say(f"double {best} = {array}[0];", f"int {where} = 0;")
        with counted(w) as i:
            item = f"{array}[{i}] - 0.001 * {i}"
            if w.chance(0.6):
                statements(w, int(w.chance(0.3)))
                w.say(f"double candidate = {w.real()} - 0.001 * {i} - 0.0003;")
                item = "candidate"
            w.say(w.pick([f"if ({item} > {best}) {best} = {item};", f"{best} = fmin({best}, {item});",
                          f"if ({item} < {best}) {{ {best} = {item}; {where} = {i}; }}",
                          f"if ({where} == 0 || {item} > {best}) {{ {best} = {item}; {where} = 1; }}",
                          f"{best} = {best} > {item} ? {best} : {item};"]))
        w.say(f"{w.place()} = 0.4 * {best} * {w.source()}[{where}];")


def product(w: Writer) -> None:
    """Of a matrix and a vector."""
    out, matrix, source = w.array(), w.source(), w.source()
    with counted(w, Integer("m", w.m), is_plain=True) as i:
        total = w.pick([f"{out}[{i}]", w.pick(w.scope.scalars)])
        w.say(f"{total} = 0.0;")
        with counted(w, Integer("m", w.m), is_plain=True) as j:
            row, column = w.pick([(i, j), (j, i)])
            w.say(f"{total} += {0.3 / max(w.m, 1):.3f} * {matrix}[{row} * m + {column}] * {source}[{j}];")
        w.say(f"{out}[{i}] = {w.pick(['tanh', 'sin', ''])}({total});")


def declare_array(w: Writer, name: str) -> str:
    """Returns the statement that ends its life."""
    declaration = w.pick([f"double {name}[LENGTH];", f"double {name}[length];", f"static double {name}[LENGTH];",
                          f"double *{name} = malloc((unsigned)length * sizeof *{name});",
                          f"double {name}[LENGTH] = {{0}};",
                          f"double *{name} = calloc((unsigned)length, sizeof(double));"])
    w.say(declaration)
    if not ("calloc" in declaration or "{0}" in declaration) or w.chance(0.5):
        with counted(w, Integer("length", w.length - 1), is_plain=True) as i:
            seed = w.real(depth=1) if w.scope.arrays or w.scope.depth > 1 else f"x[{i} % 8]"
            w.say(f"{name}[{i}] = {w.pick([f'{seed} * cos({w.number()} * {i})', f'{seed} - 0.001 * {i}'])};")
    w.scope.arrays.append(name)
    return f"free({name});" if "alloc" in declaration else ""


def scratch(w: Writer) -> None:
    if w.scope.trips * w.length > 5 * MOST_TRIPS:
        return
    with w.block() as scope:
        name = w.name("work")
        release = declare_array(w, name)
        scope.arrays.append(name)
        if release:
            scope.exits = []
        statements(w)
        w.say(f"{w.place()} = 0.4 * {name}[{w.subscript()}] * {name}[{w.subscript()}];", release)


def terms(w: Writer) -> None:
    """A sum over independent trips, as in a likelihood."""
    total = w.name("total")
    with w.block() as outer:
        w.say(f"double {total} = 0.0;")
        outer.exits = []
        with counted(w, is_plain=w.chance(0.7)):
            scope, own = w.scope, w.name("own")
            scope.sources, scope.arrays = scope.sources + scope.arrays, []
            scope.constants, scope.scalars = scope.constants + scope.scalars, [own]
            scope.vectors, scope.exits = [], []
            w.say(f"double {own} = {w.pick(scope.sources)}[{w.subscript()}];")
            release = declare_array(w, w.name("work")) if scope.trips * w.length < 5 * MOST_TRIPS else ""
            if scope.arrays:
                statements(w)
            w.say(f"{total} += {w.weight()} * {w.real()};", release)
        w.say(f"{w.place()} = {total};")


def gather(w: Writer) -> None:
    """Fluxes along edges."""
    a, b = w.name("left"), w.name("right")
    with counted(w, is_plain=w.chance(0.7)) as i:
        source, target = w.source(), w.array()
        w.say(f"int {a} = order[{i}], {b} = order[{i} + 1];")
        flux = w.real(lambda: w.pick([f"{source}[{a}]", f"{source}[{b}]", f"{source}[{a}]", w.leaf()]), 3)
        w.say(f"double flux = {w.weight()} * {flux};", f"{target}[{a}] += flux;", f"{target}[{b}] -= flux;")


def alias(w: Writer) -> None:
    """Another name for a scalar, an array or a structure's member."""
    name, scope = w.name("alias"), w.scope
    kind = w.rng.randrange(5)
    if kind == 0:
        w.say(f"double *{name} = {w.condition()} ? &{w.place()} : &{w.place()};")
        scope.scalars.append(f"{name}[0]")
    elif kind == 1:
        w.say(f"double *{name} = {w.condition()} ? {w.array()} : {w.array()};")
        scope.arrays.append(name)
    elif kind == 2:
        w.say(f"struct {{ double *data, scale; }} {name} = {{{w.array()}, {w.leaf()}}};")
        scope.arrays.append(f"{name}.data")
        scope.scalars.append(f"{name}.scale")
    elif kind == 3:
        w.say(f"int {name} = (int)(2.9 * fabs(sin({w.leaf()} + 0.1)));")
        scope.counters.append(Integer(name, 3))
    else:
        w.say(f"double {name}[2][3] = {{{{{w.leaf()}, {w.leaf()}}}, {{{w.real()}}}}};")
        scope.scalars += [f"{name}[{w.counter().text} % 2][{w.counter().text} % 3]", f"{name}[1][0]"]


def ping_pong(w: Writer) -> None:
    old, new = w.name("old"), w.name("new")
    with w.block() as outer:
        w.say(f"double *{old} = {w.array()}, *{new} = {w.array()};")
        outer.arrays = [old, new]
        with counted(w):
            with counted(w) as i:
                w.say(f"{new}[{i} + 1] = {w.real(lambda: f'{old}[{i} + {w.rng.randrange(3)}]')};")
            if w.chance(0.3):
                statements(w, 1)
            w.say(f"double *held = {old}; {old} = {new}; {new} = held;")
        assign(w)


SIMPLE: Sequence[Callable[[Writer], None]] = [assign] * 7 + [
    temporary, temporary, swap, leave, leave, call, call, vector, alias]
COMPOUND: Sequence[Callable[[Writer], None]] = [repeat] * 5 + [elementwise, reduce] * 3 + [
    branch, branch, call, call, switch, skip, search, product, scratch, scratch, ping_pong, copy, terms, terms, gather]
