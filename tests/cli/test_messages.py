"""Warnings, their codes and -json. A comment in each source names the codes that its line must get."""
import json
import re
import unittest
from pathlib import Path

from support import CommandTest

FORTRAN = """
subroutine top(x, y)
  real(8) x(6), y, s, t, unset(3), part(2, 3), work(10), last
  s = x(1)
  call scale(6, x, 2.0)                ! TC30
  call scale(7, x, 2d0)                ! TC30
  call scale(4, part(2, 2), 2d0)       ! TC30
  call scale(4, x(::2), 2d0)           ! TC30
  call scale(2, s, 2d0)                ! TC30
  call scale(2, x, x(1:2))             ! TC30
  call add(s, s, s)                    ! DF02
  do i = 1, 6
    t = t + x(i)                       ! DF03
  end do
  last = 2*s
  number = last                        ! AD04
  if (s == 0) t = 1                    ! DF06
  y = t*number + unset(2)              ! DF03

  ! None of this is a mistake.
  part = 1
  work = s
  call scale(3, part(2, 2), 2d0)
  call scale(6, part, work(9))
  call scale(1, s, 2d0)
  call add(s, s, work(1))
  call add(work(1), work(2), work(3))
  call fill(before)
  do i = 1, 6
    if (i > 1) y = y + previous
    previous = x(i)
  end do
  k = x(3)
  if (before == 0) y = y + work(k) + (x(3) - k)
  if (y /= y) y = 0
  if (s == 0) stop
end

subroutine scale(n, a, factor)
  real(8) a(n), factor
  a = a*factor
end

subroutine add(a, b, c)
  real(8) a, b, c
  c = a + b
  if (b /= 0) c = c/b
end

subroutine fill(a)
  a = 1
end
"""
C = """
void halve(float *a);                  // TC30
void triple(double a[3]) { a[2] *= 3; }
void copy(double *restrict to, const double *restrict from) { *to = 2 * *from; }
double dot(const double *restrict a, const double *restrict b) { return *a * *b; }
double twice(double a) { return 2 * a; }

void top(double x, double *y)
{
    double pair[2] = {x, x}, unset, table[2];
    float passive = 1;
    triple(pair);                      // TC30
    copy(pair, pair);                  // DF02
    halve(&passive);
    *y = twice(unset);                 // DF03
    *y += table[1];                    // DF03
    *y += x != 0 ? dot(pair, pair) : 1; // DF06
    table[1] = 0;
}
"""


class Messages(CommandTest):
    def messages(self, *arguments: str, status: int = 0) -> list[dict[str, object]]:
        done = self.attempt(self.adjoin, "-json", *arguments)
        self.assertEqual((done.returncode, done.stderr), (status, ""), done.stdout)
        found: list[dict[str, object]] = json.loads(done.stdout)
        return found

    def check_warnings(self, name: str, text: str, *more: str) -> None:
        self.write(name, text)
        wanted = [(number, code) for number, line in enumerate(text.splitlines(), 1)
                  for code in re.findall(r"\b[A-Z]{2}\d\d\b", line)]
        found = self.messages("-head", "top(y)/(x)", name, *more)
        self.assertCountEqual([(message["line"], message["code"]) for message in found], wanted, found)
        self.assertTrue(all(message["severity"] == "warning" and message["help"] for message in found))

    def test_fortran(self) -> None:
        self.check_warnings("a.f90", FORTRAN)

    def test_c(self) -> None:
        self.write("b.c", "void halve(double *a) { *a /= 2; }\n")
        self.check_warnings("a.c", C, "b.c")

    def test_errors_as_json(self) -> None:
        self.write('caf\xe9 "a".c', "double g(double);\ndouble f(double x) { return g(x); }\n")
        [error] = self.messages('caf\xe9 "a".c', status=1)
        self.assertEqual([error[key] for key in ("severity", "code", "file", "line", "column", "routine")],
                         ["error", "DF05", 'caf\xe9 "a".c', 2, 29, "f"])
        [error] = self.messages("-nonsense", status=1)
        self.assertEqual((error["file"], error["line"]), (None, None))
        self.write("b.c")
        self.assertEqual(self.messages("b.c"), [])
        self.assertIn("f_d", self.read("b_d.c"))

    def test_each_code_has_an_entry(self) -> None:
        root = Path(__file__).resolve().parents[2]
        used = {code for path in (root / "src").rglob("*.c") for code in re.findall(r'"([A-Z]{2}\d\d)"', path.read_text())}
        self.assertEqual(used, set(re.findall(r"^\| ([A-Z]{2}\d\d) ", (root / "docs/messages.md").read_text(), re.M)))


if __name__ == "__main__":
    unittest.main()
