"""-ext files, and black boxes that nothing describes."""
import unittest

from support import ADJOIN, CommandTest

MODEL = """
      subroutine top(x, y)
      double precision x, y, solve_b, total
      solve_b = x
      call show(1d0, 'start')
      call solve(solve_b, 2d0, 3)
      y = total(solve_b)
      end
"""
ADJOINTS = """
      subroutine solve_b0(a, ab, c, n)
      double precision a, ab, c
      ab = ab*c*n*a**(n - 1)
      end
      subroutine total_b(a, ab, totalb)
      double precision a, ab, totalb
      ab = ab + 2*a*totalb
      end
"""
REST = """
      subroutine show(x, text)
      double precision x
      character*(*) text
      print '(a)', text
      end
      subroutine solve(a, c, n)
      double precision a, c
      a = c*a**n
      end
      double precision function total(a)
      double precision a
      total = a**2
      end
      double precision xb, y, yb
      yb = 1
      call top_b(2d0, xb, y, yb)
      print '(f5.1)', xb
      end
"""


class BlackBoxes(CommandTest):
    def test_undeclared_ones_as_tapenade(self) -> None:
        self.write("model.f", MODEL)
        self.write("adjoints.f", ADJOINTS)
        self.write("rest.f", REST)
        words = ["-b", "-head", "top(y)/(x)", "model.f"]
        self.refuse(words, "cannot differentiate 'solve'", "-ext")
        (self.folder / "tapenade").symlink_to(ADJOIN)
        said = self.run_well("./tapenade", *words)
        self.assertIn("SUBROUTINE solve_b0(solve_b, solve_bb, argument2, argument3) [AD09]", said)
        self.assertNotIn("show_b", said)
        link = ["gfortran", "model_b.f", "rest.f", *self.flags("-libs"), "-o", "program"]
        self.assertIn("total_b", self.attempt(*link).stderr)
        self.run_well(*link[:2], "adjoints.f", *link[2:])
        self.assertEqual(self.run_well("./program").split(), ["start", "768.0"])

    def test_unknown_extents_as_tapenade(self) -> None:
        self.write("a.c", "void bb(double *x, double *y);\n"
                          "void top(double *x, double *y) { bb(x, y); *y = *y * *y; }\n")
        self.write("main.c", """#include <stdio.h>
            void top_b(double *x, double *xb, double *y, double *yb);
            void bb(double *x, double *y) { *x *= *x; *y = *x; }
            void bb_b(double *x, double *xb, double *y, double *yb) { *xb = 2 * *x * (*xb + *yb); *yb = 0; }
            int main(void) { double x = 2, xb = 0, y = 0, yb = 1; top_b(&x, &xb, &y, &yb); printf("%g", xb); }
            """)
        (self.folder / "tapenade").symlink_to(ADJOIN)
        self.assertIn("[AD15]", self.run_well("./tapenade", "-b", "-head", "top(y)/(x)", "a.c"))
        self.assertEqual(self.run_well(self.build("main.c", "a_b.c")), "32")

    def test_faulty_descriptions(self) -> None:
        self.write("a.c")
        start = "subroutine f:\r\n shape: (param 1, result)\r\n"
        for text, place, piece in [
            ("shape: (param 1)", "1:1", "expected 'subroutine' or 'function'"),
            (start + " ReadNotWriten: (1, 0)", "3:2", "did you mean 'ReadNotWritten'?"),
            (start + " ReadNotWritten: (1)", "3:2", "a flag for each of the 2 slots"),
            (start + " ReadNotWritten: (1, 2)", "3:22", "expected 0 or 1"),
            (start + " deps: (id, 1)", "3:2", "a row for each"),
            (start + " type: (float(), arrayType(float(", "3:27", "not closed"),
            ("subroutine f: shape: (param 0)", "1:29", "the number of an argument"),
            ("subroutine f: shape: (common /c/[0,*)", "1:37", "range is not closed"),
            ("subroutine \xe9", "1:12", "the name of a routine"),
        ]:
            with self.subTest(text):
                self.write("a.ext", text)
                self.refuse(["-ext", "a.ext", "a.c"], f"a.ext:{place}: error", piece, "[LB01]")
        self.refuse(["-ext", "missing.ext", "a.c"], "missing.ext")


if __name__ == "__main__":
    unittest.main()
