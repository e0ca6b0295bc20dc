"""`adjoin -compile`. The sources keep to few headers, since those take most of the time."""
import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from unittest import mock

from support import CommandTest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CLAD = "#include <clad/Differentiator/Differentiator.h>\n"
# Its request is in a header.
MAIN = """#include "ask.h"
#include <cstdio>
int main()
{
    int unused;
    std::printf("%s:%d %g", __FILE__, __LINE__, slope(3));
}
"""
ASK = CLAD + """double f(double x);
inline double slope(double x)
{
    double dx = 0;
    clad::gradient(f).execute(x, &dx);
    return dx;
}
"""
CUBE = "double f(double x) { return x * x * x; }\n"


class CompileTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.scratch = self.folder / "scratch"
        self.scratch.mkdir()
        environment = mock.patch.dict(os.environ, TMPDIR=str(self.scratch))
        environment.start()
        self.addCleanup(environment.stop)

    def tearDown(self):
        self.assertEqual(list(self.scratch.iterdir()), [])

    def launch(self, *words):
        return self.attempt(self.adjoin, "-compile", *words)

    def compile(self, *words):
        return self.run_well(self.adjoin, "-compile", *words)

    def stand_in(self, script):
        """A compiler that only runs this."""
        path = self.write("bin/clang++", f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def ask(self, rest=CUBE):
        self.write("my src/ask.h", ASK)
        self.write("my src/main.cpp", MAIN + rest)
        return "my src/main.cpp"


class PassingThrough(CompileTest):
    def words(self, *words):
        return self.compile("env", self.stand_in('printf "%s\\n" "$@"'), *words).splitlines()

    def test_commands_without_the_header_are_unchanged(self):
        self.write("a.cpp", "#include <vector>\n#ifdef HOOK\n#include HOOK\n#endif\nint gradient;\n")
        self.write("options", "-c a.cpp")
        for words in [["-c", "a.cpp", "-o", "a b.o"], ["-xc", "-S", "a.cpp"], ["@options"], ["--version"], ["-v"]]:
            self.assertEqual(self.words(*words), words)

    def test_header_without_a_request_needs_no_parsing(self):
        self.write("a.cpp", CLAD + '// clad::gradient(f)\nconst char *name = "hessian"; this is not C++\n')
        self.assertEqual(self.words("-c", "a.cpp"), [*self.flags("-cflags"), "-DADJOIN_COMPILING", "-c", "a.cpp"])

    def test_link_gets_the_runtime(self):
        self.assertEqual(self.words("a.o", "-o", "a"), ["a.o", "-o", "a", *self.flags("-libs")])

    def test_bad_commands(self):
        self.refuse(["-compile"], "a compiler's command")
        self.refuse(["-compile", "./absent++", "a.cpp"], "cannot run './absent++'")
        self.refuse(["-reverse", "-compile", "g++"], "the source says")
        self.refuse(["a.cpp", "-compile", "g++"], "stands before")
        self.refuse(["-sources", "absent.cpp", "-compile", "g++"], "cannot read")


class OneSource(CompileTest):
    def test_object_is_as_the_compiler_would_make_it(self):
        source = self.ask()
        for compiler in ["g++", shutil.which("clang++") or "clang++-19"]:
            self.write("options", f'-c "{source}" -g -Wall -MMD -MP')
            done = self.launch(compiler, "@options")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertRegex(done.stderr, r"(?m)^my src/main.cpp:5:9: warning: unused")
            self.assertEqual((done.stderr.count("warning:"), done.stderr.count("included from")), (1, 0))
            rules = self.read("main.d")
            self.assertRegex(rules, r"^main.o:[\s\\]+my\\ src/main.cpp ")
            for piece in ["my\\ src/ask.h:", f"\n{self.adjoin.resolve()}:\n"]:
                self.assertIn(piece, rules)
            self.assertNotIn(b"scratch", rules.encode() + (self.folder / "main.o").read_bytes())
            self.compile(compiler, "main.o")
            self.assertEqual(self.run_well("./a.out"), "my src/main.cpp:6 27")

    def test_preprocessing_and_options_that_change_the_meaning(self):
        self.write("ask.h", ASK)
        self.write("main.txt", "#include HEADER\n#if __OPTIMIZE__ && !_OPENMP && __cplusplus == 202002L\n" + CUBE + "#endif\n")
        options = ["g++", "-O1", "-std=c++20", '-DHEADER="ask.h"', "-x", "c++", "main.txt"]
        text, rules = self.compile(*options, "-E"), self.compile(*options, "-MM", "-MT", "goal")
        self.assertIn("main.txt.answers.h", text)
        self.assertRegex(rules, r"^goal:[\s\\]+main.txt ")
        self.assertNotIn("scratch", text + rules)

    def test_errors_are_the_compilers(self):
        done = self.launch("g++", "-c", self.ask(CUBE + "int broken = absent;\n"))
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "main.cpp:9:14: error: .absent. was not declared")
        self.assertNotIn("help:", done.stderr)

    def test_status_and_signals_are_the_compilers(self):
        source = self.ask()
        self.assertEqual(self.launch(self.stand_in("exit 7"), "-c", source).returncode, 7)
        self.assertEqual(self.launch(self.stand_in("kill -USR1 $$"), "-c", source).returncode, -signal.SIGUSR1)
        command = [self.adjoin, "-compile", self.stand_in("touch started; exec sleep 60"), "-c", source]
        with subprocess.Popen(command, cwd=self.folder) as process:
            while process.poll() is None and not (self.folder / "started").exists():
                time.sleep(0.01)
            process.terminate()
            self.assertEqual(process.wait(30), -signal.SIGTERM)


class SeveralSources(CompileTest):
    def test_in_one_command(self):
        """The two headers of one name must each be found as they would be."""
        source = self.ask("")
        self.write("my src/power.h", "#error this one is not included\n")
        self.write("include/power.h", "#define POWER(x) x * x\n")
        self.write("f.cpp", '#include "power.h"\ndouble f(double x) { return POWER(x); }\n')
        self.compile("g++", "-Iinclude", source, "f.cpp", "-o", "program")
        self.assertRegex(self.run_well("./program"), "main.cpp:6 6$")

    def test_definition_must_be_found_and_be_the_only_one(self):
        command = ["-compile", self.stand_in("true"), "-c", self.ask("")]
        self.refuse(command, "no compile_commands.json", "-sources")
        entries = [{"directory": ".", "file": name, "command": f"c++ -c {name}"} for name in ["a.cpp", "b.cpp"]]
        self.write("compile_commands.json", json.dumps(entries))
        self.write("a.cpp", CUBE)
        self.write("b.cpp", CUBE)
        self.refuse(command, "defined both in")
        self.succeed("-sources", "b.cpp", "-O", "bin", *command)
        self.assertIn("f_", self.read("bin/main.cpp.answers.h"))

    def test_cmake_project(self):
        self.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.21)
            set(CMAKE_CXX_COMPILER_WORKS ON)
            project(small CXX)
            add_library(parts square.cpp scale.cpp)
            target_compile_definitions(parts PRIVATE FACTOR=5)
            add_executable(program "my src/main.cpp" f.cpp)
            add_executable(other other.cpp)
            target_link_libraries(program parts)""")
        self.ask("")
        self.write("law.h", "struct Law { virtual double at(double) const = 0; };\nextern const Law *law;\n")
        self.write("f.cpp", '#include "law.h"\ndouble f(double x) { return law->at(x); }\n')
        self.write("square.cpp", """#include "law.h"
            double scale(double);
            struct Square : Law { double at(double x) const override { return scale(x * x); } } square;
            const Law *law = &square;""")
        self.write("offset.h", "#define OFFSET 0\n")
        self.write("scale.cpp", '#include "offset.h"\ndouble scale(double x) { return (FACTOR + OFFSET) * x; }\n')
        self.write("other.cpp", "double scale(double x) { return -x; }\nint main() {}\n")
        self.run_well("cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                      *[f"-DCMAKE_CXX_{step}_LAUNCHER={self.adjoin};-compile" for step in ["COMPILER", "LINKER"]])
        build = ["cmake", "--build", "build", "-j2", "--target", "program"]
        self.run_well(*build)
        self.assertRegex(self.run_well("build/program"), " 30$")
        self.assertNotIn("Building", self.run_well(*build))
        self.write("offset.h", "#define OFFSET 1\n")
        self.run_well(*build)
        self.assertRegex(self.run_well("build/program"), " 36$")


class Example(CompileTest):
    def test_likelihood(self):
        """The program checks its own covariance."""
        if self.attempt("pkg-config", "--exists", "eigen3").returncode:
            self.skipTest("Eigen is not installed")
        self.run_well("cmake", "-S", EXAMPLES / "likelihood", "-B", "build", f"-DADJOIN={self.adjoin}")
        self.run_well("cmake", "--build", "build", "-j2")
        self.assertLess(float(re.search(r"(\S+) times as long", self.run_well("build/fit"))[1]), 2.5)
