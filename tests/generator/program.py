"""A whole random program that defines `top`. The same seed always gives the same one."""
from .loops import counted
from .statements import declare_array, statements
from .writer import Callee, Integer, Scope, Writer

PRELUDE = """\
#include <math.h>
#include <stdlib.h>
#include <string.h>
enum {{ LENGTH = {w.length} }};
static volatile int sizes[] = {{{w.n}, {w.m}, LENGTH}};
static int order[LENGTH], length;
static double table[LENGTH], state;
typedef struct {{ double u, v, w[2]; }} Vector;
static Vector blend(Vector a, Vector b) {{ return (Vector){{0.4 * a.v * b.u, b.w[0], {{a.u, sin(a.w[1] - b.v)}}}}; }}
static void turn(Vector *a, const Vector *b) {{ a->u = 0.4 * b->v * b->w[0]; a->v = 0.4 * b->u * a->w[1]; }}
static double dot(const Vector *a, const Vector *b) {{ return 0.2 * (a->u * b->u + a->w[1] * b->w[1]); }}"""


def formula(w: Writer) -> None:
    name = w.name("formula")
    w.scope = Scope(scalars=["a", "b"])
    with w.part(), w.block(f"static double {name}(double a, double b)"):
        with w.part():
            w.say(w.pick(["", f"if (a > {w.number()}) return {w.real()};", f"a = {w.real()};"]))
        w.say(f"return {w.real()};")
    w.callees.append(Callee(name, "formula", 1))


def kernel(w: Writer) -> None:
    name, w.cost = w.name("kernel"), 0
    w.scope = Scope(["s", "shared", w.pick(["s", "state"])], [], ["out"], ["in"] * 2,
                    spare_counters=["j", "i"], exits=["return s;"])
    is_recursive = w.chance(0.25)
    with w.part(), w.block(f"static double {name}(int n, int m, double *out, const double *in, double s, int depth)"):
        w.say("int i, j;", "double shared = 0.5;")
        statements(w, 2)
        if is_recursive:
            with w.part():
                w.say(f"if (depth > 0) {w.pick(['s = ', ''])}"
                      f"{name}(n / 2, m, out, {w.source()}, {w.real()}, depth - 1);")
            statements(w, int(w.chance(0.6)))
        w.say(f"return {w.real()};")
    w.callees.append(Callee(name, "kernel", w.cost * (3 if is_recursive else 1)))


def results(w: Writer) -> None:
    """Only some of the state counts, so that some work is needless."""
    for output in range(4):
        with w.part():
            w.say(f"y[{output}] {w.pick(['=', '+='])} {w.real()};")
        if w.chance(0.5):
            with w.part(), counted(w, Integer("length", w.length - 1), is_plain=True) as i:
                item = f"{w.array()}[{i}]"
                w.say(f"y[{output}] += {w.pick([item, f'{item} * {item}'])} / ({i} + 2);")


def top(w: Writer) -> None:
    w.scope = Scope(["a", "b", "shared"], [f"x[{i}]" for i in range(8)], [], ["table"], spare_counters=["k", "j", "i"])
    with w.block("void top(const double *x, double *y)") as scope:
        w.say("int n = sizes[0], m = sizes[1], i, j, k;", "double a = x[0], b = x[1] * x[2] / 2, shared = 0.5;",
              "length = sizes[2];", "state = x[5];", "y[0] = y[1] = y[2] = y[3] = 0.0;",
              "for (i = 0; i < length; i++) { order[i] = (i * i + 3) % length; table[i] = 1.0 / (i + 1); }")
        releases = [declare_array(w, w.name("u")) for _ in range(w.rng.randint(1, 3))]
        if w.chance(0.3):
            scope.scalars.append("state")
        if w.chance(0.3):
            scope.scalars.append(f"y[{w.rng.randrange(4)}]")
        if not any(releases):
            scope.exits.append("{ y[0] = a * b; return; }")
        statements(w, 3)
        statements(w, 3)
        results(w)
        w.say("y[0] += 0.1 * x[7];", *releases)


def generate(seed: int) -> Writer:
    w = Writer(seed)
    w.say(*PRELUDE.format(w=w).splitlines())
    for _ in range(w.rng.randint(0, 3)):
        w.pick([formula, kernel, kernel])(w)
    top(w)
    return w
