"""Custom derivatives, marks and finite differences. cases/programs/cxx_rules_and_marks has each form of rule."""
import os
import unittest
from pathlib import Path

from support import CommandTest

PROGRAM = Path(__file__).resolve().parent / "clad" / "rules.cpp"


class Rules(CommandTest):
    def test_requests(self):
        self.run_well(self.adjoin, "-compile", os.environ.get("CXX", "c++"), "-Wall", "-Werror", "-Xclang",
                      "-plugin-arg-clad", "-Xclang", "-fprint-num-diff-errors", PROGRAM, "-o", "program")
        self.assertEqual(self.run_well(self.folder / "program"), "")


if __name__ == "__main__":
    unittest.main()
