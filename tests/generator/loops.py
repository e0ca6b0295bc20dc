"""Loops, in every shape that counts."""
from collections.abc import Iterator
from contextlib import contextmanager

from .writer import Integer, Scope, Writer

MOST_TRIPS = 4000

# The type of the counter {i}, and what follows `for (TYPE`. The body sees it between 0 and the bound {n}.
SHAPES = [("int", "{i} = 0; {i} < {n}; {i}++")] * 10 + [
    ("int", "{i} = 1; {i} <= {n}; ++{i}"), ("int", "{i} = 1; {i} < {n} - 1; {i}++"),
    ("int", "{i} = {n} - 1; {i} >= 0; {i}--"), ("int", "{i} = {n}; {i} > 0; --{i}"), ("int", "{i} = {n}; {i}-- > 0;"),
    ("int", "{i} = 0; {i} < {n}; {i} += 2"), ("int", "{i} = 1; {i} <= {n}; {i} += 3"),
    ("int", "{i} = {n}; {i} >= 1; {i} -= 2"), ("int", "{i} = 0; {i} != {n}; {i}++"),
    ("int", "{i} = {n}; {i} < 2; {i}++"), ("int", "{i} = 1; {i} < {n}; {i} *= 2"),
    ("int", "{i} = 0; {i} + 1 < {n}; {i} = {i} + 1"), ("long", "{i} = 0; {n} > {i}; {i}++"),
    ("size_t", "{i} = 0; {i} < (size_t){n}; {i}++"), ("size_t", "{i} = {n}; {i}--;"),
    ("size_t", "{i} = (size_t){n} - 1; {i} < (size_t){n}; {i}--"), ("unsigned", "{i} = 0; {i} < (unsigned){n}; {i}++"),
    ("unsigned", "{i} = {n}; {i} > 0; {i}--"), ("unsigned", "{i} = 2; {i} <= (unsigned){n}; {i} += 2"),
    ("short", "{i} = 0; {i} < {n}; {i}++"),
]


def bound(w: Writer) -> Integer:
    small = w.rng.randint(1, 4)
    bounds = [Integer("n", w.n)] * 4 + [Integer("m", w.m)] * 2 + [Integer(str(small), small), Integer("8", 8)]
    bounds += w.scope.counters[-1:]
    return w.pick([b for b in bounds if b.most * w.scope.trips <= MOST_TRIPS] or [Integer("1", 1)])


def enter(scope: Scope, counter: Integer, exits: list[str]) -> None:
    scope.counters.append(counter)
    scope.trips *= max(counter.most, 1)
    scope.exits = [exit for exit in scope.exits if exit not in ("break;", "continue;")] + exits


@contextmanager
def counted(w: Writer, limit: Integer | None = None, is_plain: bool = False) -> Iterator[str]:
    """A plain loop runs from 0 up to the limit, and no statement leaves it."""
    limit = limit or bound(w)
    kind, header = SHAPES[0] if is_plain else w.pick(SHAPES)
    is_shared = kind == "int" and w.scope.spare_counters and w.chance(0.5)
    i = w.scope.spare_counters[-1] if is_shared else w.name("i")
    with w.block(f"for ({'' if is_shared else kind + ' '}{header.format(i=i, n=limit.text)})") as scope:
        if is_shared:
            scope.spare_counters.pop()
        text = f"(int){i}" if kind in ("size_t", "unsigned") and w.chance(0.3) else i
        enter(scope, Integer(text, max(limit.most, 1)), ["break;", "continue;"])
        if is_plain:
            scope.exits = []
        yield text


@contextmanager
def uncounted(w: Writer) -> Iterator[str]:
    limit, i, label = bound(w), w.name("k"), w.name("again")
    opening, closing, last = w.pick([
        (f"while ({i} < {limit.text})", "", f"{i}++;"),
        (f"while ({i} < {limit.text} && {w.condition().replace('||', '&&')})", "", f"{i}++;"),
        ("do", f"while (++{i} < {limit.text});", ""),
        ("for (;;)", "", f"if (++{i} >= {limit.text}) break;"),
        (f"{label}:", "", f"if (++{i} < {limit.text}) goto {label};")])
    with w.block():
        w.say(f"int {i} = 0;")
        with w.block(opening, closing) as scope:
            exits = [] if "goto" in last else ["break;"] if last else ["break;", "continue;"]
            enter(scope, Integer(i, max(limit.most, 1)), exits)
            yield i
            w.say(last)
        w.say(f"{w.place()} *= 1.0 - 0.001 * {i};")


@contextmanager
def walking(w: Writer) -> Iterator[str]:
    """A pointer and a second counter move along with the first."""
    limit, p, k, array = bound(w), w.name("p"), w.name("k"), w.array()
    step = 2 if 2 * limit.most < w.length and w.chance(0.3) else 1
    with w.block():
        w.say(f"int {k} = 0;", f"double *{p} = {array};")
        opening = w.pick([f"for (; {p} < {array} + {step} * {limit.text}; {p} += {step}, {k}++)",
                          f"for (int left = {limit.text}; left > 0; left--, {k}++, {p} += {step})"])
        with w.block(opening) as scope:
            enter(scope, Integer(k, limit.most), ["break;", "continue;"])
            scope.scalars += [f"{p}[0]"] * 3
            yield k
        w.say(f"{w.pick(w.scope.scalars)} = 0.5 * ({p}[0] + {array}[{k}]);")


@contextmanager
def loop(w: Writer) -> Iterator[str]:
    with w.pick([counted] * 6 + [uncounted, walking])(w) as counter:
        yield counter
