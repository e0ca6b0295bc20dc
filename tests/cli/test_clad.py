"""Clad's header: the programs in clad/ check their own numbers, and bad requests are refused at their lines."""
import os
import re
import shutil
import unittest
from pathlib import Path

from support import CommandTest

PROGRAMS = Path(__file__).resolve().parent / "clad"
CXX = os.environ.get("CXX", "c++")
CLANG = shutil.which("clang++-19")

DECLARATIONS = """\
#include "clad/Differentiator/Differentiator.h"
struct Point { double x, y; };
double f(double x, int n, const double *a, Point p) { return x * a[n] * p.x; }
void nothing(double x, double *y) { *y = x; }
double &same(double &x) { return x; }
double elsewhere(double);
namespace clad { float getErrorVal(float adjoint) { return adjoint; } }
template <class F> void run(F lambda) { clad::gradient(lambda); }
void ask(const char *text, double (*pointer)(double))
{
    run([](double x) { return x; }), run([](double x) { return -x; });
"""
BAD_REQUESTS = [
    ('gradient(f, "")', "selects no real"),
    ('gradient(f, "xx")', "names no parameter of 'f'"),
    ('gradient(f, "x, 0")', "a second time"),
    ("gradient(f, 4)", "no position among 4"),
    ("gradient(f, -1)", "out of range"),
    ('gradient(f, "a[0:1]")', "only a Hessian"),
    ('gradient(f, "p.x")', "only clad::differentiate"),
    ("gradient(f, text)", "selection is not a constant"),
    ("gradient(pointer)", "function to differentiate is not a constant"),
    ("gradient(same)", "returns a reference"),
    ("gradient(elsewhere)", "definition was not found"),
    ('gradient(nothing, "x")', "no real result"),
    ("gradient<2>(f)", "higher order"),
    ("gradient<clad::opts::diagonal_only>(f)", "does not have this option"),
    ('differentiate(f, "x, p.y")', "exactly one"),
    ('differentiate(f, "a")', "needs a subscript"),
    ('differentiate(f, "a[one]")', "cannot be read"),
    ('differentiate(f, "x[0]")', "is no array"),
    ('differentiate(f, "p.z")', "names no member"),
    ('differentiate(f, "n")', "is an integer"),
    ('hessian(f, "a[2:2]")', "not below its last"),
    ("hessian(f)", "needs a subscript"),
    ('jacobian(f, "x")', "no real result"),
]


class Clad(CommandTest):
    def check_program(self, name, compiler, standard):
        self.run_well(self.adjoin, "-compile", compiler, standard, "-Wall", "-Wextra", "-Werror", PROGRAMS / name,
                      "-o", "program")
        self.assertEqual(self.run_well(self.folder / "program"), "")

    def test_functions(self):
        self.check_program("functions.cpp", CXX, "-std=c++11")

    def test_objects(self):
        self.check_program("objects.cpp", CXX, "-std=c++17")

    @unittest.skipUnless(CLANG, "needs clang++-19")
    def test_under_clang(self):
        self.check_program("functions.cpp", CLANG, "-std=c++20")
        self.check_program("objects.cpp", CLANG, "-std=c++14")

    def test_bad_requests(self):
        self.write("a.cpp", DECLARATIONS + "".join(f"    clad::{request};\n" for request, _ in BAD_REQUESTS) + "}\n")
        done = self.attempt(self.adjoin, "-compile", CXX, "-c", "a.cpp")
        self.assertNotEqual(done.returncode, 0)
        errors = {int(line): cause for line, cause in re.findall(r"a\.cpp:(\d+):\d+: error: (.*)", done.stderr)}
        self.assertIn("wrong type", errors[7])
        self.assertIn("cannot be told apart", errors[8])
        for line, (request, cause) in enumerate(BAD_REQUESTS, DECLARATIONS.count("\n") + 1):
            self.assertIn(cause, errors.get(line, ""), request)

    def test_argument_that_grows(self):
        self.write("a.cpp", '#include "clad/Differentiator/STLBuiltins.h"\n#include "clad/Differentiator/Differentiator.h"\n'
                   "double f(double x, std::vector<double> &v) { v.push_back(x * x); return v[0]; }\n"
                   'auto slope = clad::differentiate(f, "x");\n')
        self.refuse(["-compile", CXX, "-c", "a.cpp"], "'v' has an array", "a.cpp:4:14: note: ")

    def test_what_the_header_refuses(self):
        self.write("a.cpp", DECLARATIONS + '    float dx; clad::gradient(f, "x").execute(1, 0, nullptr, Point(), &dx);\n}\n')
        done = self.attempt(CXX, *self.flags("-cflags"), "-fsyntax-only", "a.cpp")
        self.assertIn("adjoin must compile it", done.stderr)
        self.assertIn("each adjoint or matrix has its parameter's type", done.stderr)
