"""The statements of a nest. Each pattern is one that some optimisation looks for, or nearly so."""
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from .languages import Array, Shape, invocation, plus
from .writer import Counter, Writer

DEEPEST = 3


@contextmanager
def sweep(w: Writer, shape: Shape, is_whole: bool) -> Iterator[list[str]]:
    with ExitStack() as loops:
        yield [loops.enter_context(w.loop(extent, is_whole)).name for extent in shape]


def fill(w: Writer, array: Array, is_whole: bool = True) -> None:
    w.scope.sources = [other for other in w.scope.sources if other != array]
    w.scope.targets = [other for other in w.scope.targets if other != array]
    if w.is_fortran and is_whole and w.chance(0.3):
        like = [other.name for other in w.scope.sources if other.shape == array.shape]
        w.say(f"{array.name} = {w.real(*w.rng.sample(like, min(len(like), 2)))}")
        return
    with sweep(w, array.shape, is_whole) as counters:
        w.say(f"{w.language.element(array, counters)} = {w.real()}")


def target(w: Writer) -> str:
    return w.element(w.scope.targets, w.is_unruly()) or w.pick(w.scope.sums)


def store(w: Writer) -> None:
    place = target(w)
    w.say(f"{place} = {w.real(place) if w.chance(0.4) else w.real()}")


def add(w: Writer) -> None:
    place = target(w) if w.chance(0.5) else w.pick(w.scope.sums)
    w.say(f"{place} = {place} {w.pick('++-')} {w.weight()} * {w.real(w.leaf())}")


def temporary(w: Writer) -> None:
    values = list(w.scope.values)
    name = w.let(w.real())
    statements(w, 1)
    place = target(w)
    w.say(f"{place} = {place} + {w.weight()} * {w.real(name)}")
    w.scope.values = values


def branch(w: Writer) -> None:
    with w.block(w.language.branch(w.condition())) as scope:
        statements(w, 1)
        if scope.exits and w.is_unruly():
            w.say(w.pick(scope.exits))
        elif w.chance(0.5):
            w.line(w.language.otherwise)
            statements(w, 1)


def guard(w: Writer) -> None:
    """A test that makes a neighbour's subscript safe."""
    if not w.scope.counters:
        store(w)
        return
    i, base = w.scope.counters[-1], w.language.base
    test, inside = w.pick([(f"{i.name} > {base}", i._replace(below=max(i.below, 1))),
                           (f"{i.name} + 1 < {plus(i.extent, base)}", i._replace(above=max(i.above, 1)))])
    with w.block(w.language.branch(test)) as scope:
        scope.counters[-1] = inside
        statements(w, 1)


def choice(w: Writer) -> None:
    """A value that a branch chooses."""
    values = list(w.scope.values)
    name = w.let(w.real())
    with w.block(w.language.branch(w.condition())):
        w.say(f"{name} = {w.real()}")
        if w.chance(0.5):
            w.line(w.language.otherwise)
            w.say(f"{name} = {w.real(name)}")
    if w.chance(0.3):
        store(w)
    place = target(w)
    w.say(f"{place} = {place} + {w.weight()} * {w.real(name, w.leaf())}")
    w.scope.values = values


def nest(w: Writer) -> None:
    shape = w.pick(w.scope.sources + w.scope.targets).shape
    shape = tuple(w.rng.sample(shape, len(shape))) if w.chance(0.2) else shape
    with sweep(w, shape[:w.rng.randint(1, DEEPEST - len(w.scope.counters))], False):
        statements(w, w.pick([1, 1, 2, 2, 3]))


@contextmanager
def carrying(w: Writer, start: str) -> Iterator[str]:
    """A loop that works on a real of its own, which is then used."""
    values = list(w.scope.values)
    name = w.let(start)
    w.scope.values = list(values)
    with w.loop(w.pick(w.scope.extents)):
        yield name
    place = target(w) if w.chance(0.6) else w.pick(w.scope.sums)
    w.say(w.pick([f"{place} = {w.real(name)}", f"{place} = {place} + {w.weight()} * {w.real(name)}"]))


def recurrence(w: Writer) -> None:
    with carrying(w, w.pick(["0.0", w.leaf()])) as name:
        w.say(f"{name} = {w.pick([w.real(name, w.leaf()), f'{name} + 0.05 * {w.real(w.leaf())}'])}")
        if w.chance(0.3):
            w.scope.values.append(name)
            statements(w, 1)


def search(w: Writer) -> None:
    better, extreme, start = w.pick([("<", "fmin", "1.9"), (">", "fmax", "-1.9")])
    with carrying(w, w.pick([start, w.leaf()])) as best:
        if w.is_unruly():
            statements(w, 1)
        candidate = w.let(w.real())
        if w.chance(0.4):
            w.say(f"{best} = {extreme}({', '.join(w.rng.sample([best, candidate], 2))})")
            return
        with w.block(w.language.branch(f"{candidate} {better} {best} {'+' if better == '>' else '-'} 0.00001")):
            w.say(f"{best} = {candidate}")
            if w.chance(0.4):
                w.say(f"{w.pick(w.scope.sums)} = {w.real()}")


def scratch(w: Writer) -> None:
    """An array that is filled and then used, once or twice. Some of what it held may survive."""
    extent = w.pick([*w.scope.extents, "3"])
    is_flat = len(w.scope.counters) + 2 > DEEPEST or w.chance(0.8)
    kept = [array for array in w.scope.targets if array.storage in ("automatic", "heap") and len(array.shape) == 1]
    is_new = not kept or w.chance(0.6)
    is_here = is_new and w.chance(0.4)
    shape = (extent,) if is_flat else (extent, w.pick(w.scope.extents))
    array = w.local_array(shape, is_here=is_here) if is_new else w.pick(kept)
    exits, w.scope.exits = w.scope.exits, [] if is_here else w.scope.exits
    sources, targets = w.scope.sources, w.scope.targets
    for life in range(w.pick([1, 1, 2])):
        fill(w, array, (is_new and not life) or w.chance(0.5))
        w.scope.sources = [*sources, array, array, array]
        w.scope.targets = [*targets, array] if w.chance(0.3) else targets
        if w.chance(0.3):
            statements(w, 1)
        with sweep(w, array.shape, False):
            place = target(w) if w.chance(0.5) else w.pick(w.scope.sums)
            w.say(f"{place} = {place} + {w.weight()} * {w.real(*(w.element([array]) or '' for _ in range(2)))}")
    w.scope.sources, w.scope.targets, w.scope.exits = sources, targets, exits
    if is_here and array.storage == "heap":
        w.say(w.language.release(array))


def computed(w: Writer, array: Array, counters: list[Counter]) -> str:
    """An element of a short array. Its subscript may follow any of the counters, or none."""
    terms = [counter.name for counter in counters]
    terms += [w.indirect(c.name) for c in counters if c.extent == "n" and "m" in w.scope.extents]
    if w.chance(0.35):
        return w.language.element(array, w.subscripts(array.shape))
    total = " + ".join(w.rng.sample(terms, min(len(terms), w.pick([1, 1, 2]))))
    return w.language.element(array, [plus(f"mod({total}, {array.shape[0]})", w.language.base)])


def visits(w: Writer, arrays: list[Array], carried: str) -> None:
    for _ in range(w.pick([2, 3, 4])):
        written, read = w.pick(arrays), w.pick(arrays)
        # Only a store to the same element in every lane shares a vector loop with the reads.
        place = computed(w, written, w.scope.counters[-1:] if w.chance(0.7) else w.scope.counters)
        other = computed(w, read, w.scope.counters)
        with w.part():
            w.say(w.pick([f"{place} = {w.real(carried)}", f"{place} = {place} + 0.02 * {w.real(carried)}",
                          f"{place} = {place} - 0.02 * sin({w.pick([carried, other])})"]))
        if w.chance(0.6):
            with w.part():
                w.say(f"{carried} = 0.5 * {carried} + 0.4 * {w.pick(['sin', 'tanh'])}({other})")


def table(w: Writer) -> None:
    """Each trip has a short array, which a recurrence uses at computed subscripts, also through views of it."""
    if len(w.scope.counters) + 2 > DEEPEST:
        nest(w)
        return
    with w.loop("n"):
        array = w.local_array(("6",), "automatic", is_here=w.chance(0.9))
        fill(w, array)
        carried = w.let(w.leaf())
        with w.loop(w.scope.extents[-1], True), ExitStack() as views:
            arrays = [array]
            for _ in range(w.pick([0, 1, 1, 2])):
                arrays.append(Array(w.name("q"), ("3",), "view"))
                first = w.pick(["2", *(f"mod({w.scope.counters[-1].name}, {period})" for period in (3, 4))])
                views.enter_context(w.block(w.language.view(arrays[-1].name, w.language.tail(array, first))))
            visits(w, arrays, carried)
        place = target(w)
        w.say(f"{place} = {place} + {w.weight()} * {w.real(carried, computed(w, array, w.scope.counters))}")


def edges(w: Writer) -> None:
    """A costly flux between two elements, one of them found through `p`."""
    sources, targets = rows(w, w.scope.sources, "n"), rows(w, w.scope.targets, "n")
    if "m" not in w.scope.extents or not sources:
        nest(w)
        return

    def ends(array: Array, i: str) -> list[str]:
        outer = w.subscripts(array.shape[:-1])
        return [w.language.element(array, [*outer, end]) for end in (w.indirect(i), w.pick([i, w.indirect(i)]))]

    with w.loop("n") as i:
        flux = w.let(f"{w.pick(['sin', 'tanh'])}({w.real(*ends(w.pick(sources), i.name))})")
        for place in ends(w.pick(targets), i.name) if targets else [w.pick(w.scope.sums)]:
            with w.part():
                w.say(f"{place} = {place} {w.pick('+-')} 0.1 * {w.real(flux)}")


def stencil(w: Writer, new: Array, old: Array) -> None:
    with sweep(w, new.shape, False) as counters:
        first, second, third = (w.element([old]) or "" for _ in range(3))
        w.say(f"{w.language.element(new, counters)} = 0.5 * {first} + 0.4 * {w.real(second, third)}")


def time_steps(w: Writer) -> None:
    origin = w.pick(w.scope.targets)
    by_pointer = w.chance(0.5)
    old, new = (w.local_array(origin.shape, "heap" if by_pointer else "") for _ in range(2))
    spare = Array(w.name("t"), origin.shape, "heap")
    w.declarations += [w.language.declare(spare)] * by_pointer
    for array in (old, new):
        with sweep(w, array.shape, True) as counters:
            w.say(f"{w.language.element(array, counters)} = {w.language.element(origin, counters)}")
    with w.loop(w.pick(["3", "4", w.scope.extents[-1]])) as steps:
        w.scope.counters.remove(steps)
        stencil(w, new, old)
        if w.chance(0.4):
            w.scope.sources, w.scope.targets = [*w.scope.sources, old, old], [new]
            statements(w, 1)
        if by_pointer:
            w.say(*w.language.swap(old, new, spare))
        elif w.chance(0.5):
            stencil(w, old, new)
        else:
            with sweep(w, old.shape, w.chance(0.7)) as counters:
                w.say(f"{w.language.element(old, counters)} = {w.language.element(new, counters)}")
    stencil(w, origin, old)


def rows(w: Writer, arrays: list[Array], extent: str) -> list[Array]:
    return [array for array in arrays if array.shape[-1] == extent and w.can_subscript(array.shape[:-1])]


def row(w: Writer, array: Array, slack: int) -> str:
    length = plus(array.shape[-1], -slack)
    if w.is_fortran and w.chance(0.15):
        return w.language.element(array, [*w.subscripts(array.shape[:-1]), f"{length}:1:-1"])
    return w.language.row(array, w.subscripts(array.shape[:-1]), w.rng.randint(0, slack), length)


def call(w: Writer) -> None:
    """In C the arguments may overlap in any way. In Fortran only those that are read may."""
    extent = w.pick([*w.scope.extents, "n", "n"])
    targets, sources = rows(w, w.scope.targets, extent), rows(w, w.scope.sources + w.scope.targets, extent)
    helpers = [helper for helper in w.helpers if targets or not helper.writes]
    helper = w.pick(helpers) if helpers else None
    written = [w.pick(targets)] if helper and helper.writes else []
    sources = [array for array in sources if array not in written] if w.is_fortran else sources + written
    if not helper or not sources or (w.is_fortran and w.scope.is_aliased):
        nest(w)
        return
    slack = w.pick([0, 0, 1, 2])
    w.nests.add(w.scope.trips + (extent,) * helper.depth)
    with ExitStack() as test:
        if slack:
            test.enter_context(w.block(w.language.branch(f"{extent} > {slack}")))
        arrays = [row(w, array, slack) for array in [w.pick(sources), w.pick(sources), *written]]
        result = w.let(invocation(helper.name, [plus(extent, -slack), f"({w.pick(w.scope.values)})", *arrays]))
        w.scope.values = [value for value in w.scope.values if value != result]
        if not written or w.chance(0.5):
            place = w.pick(w.scope.sums)
            w.say(f"{place} = {place} + {w.weight()} * {w.real(result)}")


def view(w: Writer) -> None:
    """Another name for a row, used beside the array's own."""
    arrays = rows(w, w.scope.targets or w.scope.sources, w.pick(w.scope.extents))
    if not arrays:
        nest(w)
        return
    array = w.pick(arrays)
    alias = Array(w.name("q"), array.shape[-1:], "view")
    with w.block(w.language.view(alias.name, row(w, array, 0))) as scope:
        scope.sources += [alias] * w.pick([0, 3] if scope.targets else [3])
        scope.targets += [alias] * 2 * bool(scope.targets)
        scope.is_aliased = True
        with w.loop(alias.shape[0]):
            statements(w, w.pick([1, 2]))


def sections(w: Writer) -> None:
    """Fortran's statements on whole arrays, whose two sides may overlap."""
    extent, slack = w.pick(w.scope.extents), w.pick([0, 0, 1, 2])
    targets, sources = rows(w, w.scope.targets, extent), rows(w, w.scope.sources + w.scope.targets, extent)
    if not w.is_fortran or not targets or w.scope.is_aliased:
        nest(w)
        return
    with w.block(w.language.branch(f"{extent} > {slack}")):
        place, (a, b) = row(w, w.pick(targets), slack), (row(w, w.pick(sources), slack) for _ in range(2))
        value, total = w.real(a, b), w.pick(w.scope.sums)
        reduced = w.pick([f"sum({value})", f"dot_product({a}, {b})", f"maxval({value})", f"minval({a})"])
        w.say(w.pick([f"{place} = {value}", f"{place} = {value}", f"where ({a} > {w.number()}) {place} = {value}",
                      f"{place} = 0.5 * {a} + 0.02 * {reduced}", f"{total} = {total} + 0.02 * {reduced}",
                      f"{place} = {w.real(f'cshift({a}, 1)', b)}"]))


Pattern = Callable[[Writer], None]
SIMPLE: list[Pattern] = [store, store, store, add, add, temporary, branch, guard, choice]
LOOPING: list[Pattern] = [nest, nest, recurrence, recurrence, search, scratch, scratch, sections, view, edges,
                          table, call, call, call, call, call]
# Programs differ more, and go further with one optimisation, when each has a favourite pattern.
FAVOURITES: list[Pattern] = [recurrence, scratch, scratch, search, call, edges, view, sections, table]


def statements(w: Writer, count: int) -> None:
    favourites = [FAVOURITES[w.taste % len(FAVOURITES)]] * len(LOOPING)
    for _ in range(count):
        loops = len(w.scope.counters)
        is_looping = loops < DEEPEST and w.scope.depth < 6 and w.chance([0.9, 0.55, 0.2][loops])
        with w.part():
            w.pick(LOOPING + favourites if is_looping else SIMPLE if w.scope.depth < 6 else [store, add])(w)
