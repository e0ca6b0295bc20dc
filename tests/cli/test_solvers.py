"""The examples that give generated matrices to real solvers."""
import re
import unittest
from pathlib import Path

from support import CC, CommandTest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class Solvers(CommandTest):
    def run_example(self, folder, program):
        self.run_well("make", "-f", EXAMPLES / folder / "Makefile", f"ADJOIN={self.adjoin}", f"CC={CC}",
                      "CFLAGS=-O1 -Wall -Wextra -Werror")
        return self.run_well(self.folder / program)

    def test_cminpack_recovers_the_parameters(self):
        said = self.run_example("predators", "fit")
        found = map(float, said.split("parameters:")[1].split())
        for value, simulated in zip(found, [0.6, 0.03, 0.02, 0.8, 30, 6], strict=True):
            self.assertAlmostEqual(value / simulated, 1, delta=0.05)
        self.assertLess(int(re.search(r"(\d+) Jacobians", said)[1]), 15)

    def test_ipopt_finds_the_catenary(self):
        if self.attempt("pkg-config", "--exists", "ipopt").returncode:
            self.skipTest("Ipopt is not installed")
        said = self.run_example("chain", "hang")
        self.assertAlmostEqual(*map(float, re.search(r"sags by (\S+), and a catenary by (\S+)", said).groups()), delta=1e-4)
        self.assertLess(int(re.search(r"Number of Iterations\.*: (\d+)", said)[1]), 15)


if __name__ == "__main__":
    unittest.main()
