"""Runs the command in a fresh folder. ADJOIN and CC in the environment name the programs."""
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

ADJOIN = Path(os.environ.get("ADJOIN", Path(__file__).resolve().parents[2] / "build" / "adjoin"))
CC = os.environ.get("CC", "cc")
MODEL = "void f(double x, double *y)\n{\n    *y = x * x;\n}\n"


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.adjoin = ADJOIN

    def write(self, name, text=MODEL):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def read(self, name):
        return (self.folder / name).read_text()

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def attempt(self, *command):
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, errors="replace",
                              stdin=subprocess.DEVNULL, timeout=300, check=False)

    def run_well(self, *command):
        done = self.attempt(*command)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def succeed(self, *arguments):
        """Returns the paths of the files written."""
        lines = self.run_well(self.adjoin, *arguments).splitlines()
        self.assertTrue(all(line.startswith("@@ Created file ") for line in lines), lines)
        return [line.removeprefix("@@ Created file ") for line in lines]

    def refuse(self, arguments, *pieces):
        """The command must fail with a remedy and these pieces of text, and change no file."""
        before = self.contents()
        done = self.attempt(self.adjoin, *arguments)
        self.assertEqual((done.returncode, done.stdout), (1, ""), done.stderr)
        for piece in ["error: ", "help: ", *pieces]:
            self.assertIn(piece, done.stderr)
        self.assertEqual(self.contents(), before)

    def flags(self, option):
        return shlex.split(self.run_well(self.adjoin, option))

    def build(self, *words):
        """Compiles and links as a user would, and returns the program's path."""
        self.run_well(CC, *self.flags("-cflags"), *words, *self.flags("-libs"), "-o", "program")
        return self.folder / "program"
