"""The command under the name `tapenade`, in builds that have none of adjoin's flags and libraries."""
import os
from pathlib import Path

from support import ADJOIN, CC, CommandTest

HOME = ADJOIN.resolve().parent / "lib" / "adjoin" / "tapenade"
KIT = HOME / "ADFirstAidKit"

# Each file records, so each calls the runtime. The derivative of `march` at 0.5 is SLOPE.
SLOPE = 1.0
value = 0.5
for _ in range(200):
    value, SLOPE = value + 0.01 * value * (1 - value), SLOPE * (1 + 0.01 * (1 - 2 * value))

FIXED_FORM = """\
      SUBROUTINE MARCH(X, N, Y)
      INTEGER N, I
      REAL X, Y, U(2)
      U(1) = X
      U(2) = X
C$AD BINOMIAL-CKP N+1 3 1
      DO I = 1, N
        CALL STEP(U, 2)
      END DO
      Y = U(2)
      END
"""
FIXED_STEP = """\
      SUBROUTINE STEP(U, M)
      INTEGER M, J
      REAL U(M)
      DO J = 1, M
        IF (U(J) .GT. 0) U(J) = U(J) + 0.01*U(J)*(1 - U(J))
      END DO
      END
"""
IN_C = """\
static double Chunk, time = 0.01;
void NAME(double x, int n, double *y)
{
    /* $AD BINOMIAL-CKP n+1 3 1 */
    for (int i = 0; i < n; i++)
        x += time * x * (1 - x) + Chunk;
    *y = x;
}
"""


class TapenadeTest(CommandTest):
    def tapenade(self, *arguments):
        done = self.attempt(HOME / "bin" / "tapenade", *arguments)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def run_with(self, **settings):
        return self.attempt("env", *(f"{name}={text}" for name, text in settings.items()), "./a.out")


class Command(TapenadeTest):
    def test_installed_home(self):
        self.run_well("cmake", "--install", ADJOIN.parent, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        self.assertEqual(os.listdir(prefix / "bin"), ["adjoin"])
        command = prefix / "lib" / "adjoin" / "tapenade" / "bin" / "tapenade"
        first, second = self.run_well(command, "--version").splitlines()
        self.assertEqual(first.split()[:2], ["Tapenade", "3.16"])
        self.assertEqual(Path(second.removeprefix("@@ TAPENADE_HOME=")), command.parents[1])
        self.assertEqual(sorted(os.listdir(command.parents[1] / KIT.name)), sorted(os.listdir(KIT)))
        self.run_well(command, "-b", "-head", "f(y)/(x)", self.write("a.c", IN_C.replace("NAME", "f")))
        self.run_well(CC, "-fsyntax-only", "a_b.c")

    def test_errors_go_to_standard_output(self):
        done = self.attempt(HOME / "bin" / "tapenade", "-head", "g", self.write("a.c"))
        self.assertEqual((done.returncode, done.stderr), (1, ""))
        self.assertIn("error: ", done.stdout)

    def test_nothing_active(self):
        self.write("a.c", "void f(double x, double *y) { *y = 1; }\nvoid g(double x, double *y) { *y = x * x; }\n")
        self.assertIn("nothing in 'f' is active", self.tapenade("-b", "-head", "f(y)/(x)", "a.c"))
        self.assertFalse((self.folder / "a_b.c").exists())
        self.tapenade("-b", "-d", "-head", "f(y)/(x) g(y)/(x)", "a.c")
        self.assertIn("g_b(", self.read("a_db.c"))
        self.assertNotIn("f_b(", self.read("a_db.c"))


class Carried(TapenadeTest):
    def test_fortran_in_several_files(self):
        self.tapenade("-b", "-r8", "-plain", "-head", "march(y)/(x)", self.write("march.f", FIXED_FORM),
                      self.write("step.f", FIXED_STEP))
        self.write("main.f90", "yb = 1; call march_b(0.5, xb, 200, y, yb); print *, xb; end\n")
        self.run_well("gfortran", "-std=f2008", "-fdefault-real-8", "-fcheck=all", "-ffpe-trap=invalid,zero,overflow",
                      "-Wl,-z,text", "step_b.f", "march_b.f", "step.f", "march.f", "main.f90", KIT / "adStack.c")
        done = self.run_with(ADJOIN_REPORT=1)
        self.assertAlmostEqual(float(done.stdout), SLOPE, 12)
        self.assertRegex(done.stderr, r"march.f:7: 200 trips of up to \d+ bytes; [1-9]\d+ run again, from up to 3 ")
        self.assertIn("error: ADJOIN_MEMORY is 'lots', which is not a size", self.run_with(ADJOIN_MEMORY="lots").stderr)

    def test_two_runs_in_c_beside_the_library(self):
        for name in "fg":
            self.tapenade("-b", "-head", f"{name}(y)/(x)", self.write(f"{name}.c", IN_C.replace("NAME", name)))
        self.succeed("-b", "-head", "h(y)/(x)", self.write("h.c", IN_C.replace("NAME", "h")))
        self.run_well(CC, "-std=c11", "-Wall", "-Wextra", "-Werror", "-c", "f_b.c", "g_b.c")
        self.write("main.c", "#include <stdio.h>\ntypedef void Adjoint(double, double *, int, double *, double *);\n"
                   "Adjoint f_b, g_b, h_b;\nint main(void) { Adjoint *all[] = {f_b, g_b, h_b};\n"
                   "for (int i = 0; i < 3; i++) { double xb = 0, y, yb = 1; all[i](0.5, &xb, 200, &y, &yb);\n"
                   'printf("%.17g ", xb); } }\n')
        slopes = self.run_well(self.build("main.c", "f_b.o", "g_b.o", "h_b.c")).split()
        self.assertEqual([round(float(slope) - SLOPE, 12) for slope in slopes], [0, 0, 0])

    def test_what_cannot_be_carried_is_named(self):
        self.write("a.f90", "subroutine f(x, y)\nwrite (9) x*x\nrewind 9\nread (9) y\nend\n")
        self.assertIn("needs adjoin's library", self.tapenade("-head", "f(y)/(x)", "a.f90"))
        self.write("main.f90", "open (9, status='scratch', form='unformatted')\n"
                   "call f_d(3., 1., y, yd); print *, yd; end\n")
        self.run_well("gfortran", "a_d.f90", "main.f90", *self.flags("-libs"))
        self.assertEqual(float(self.run_well("./a.out")), 6)


class Kit(TapenadeTest):
    def test_from_c_and_fortran(self):
        support = Path(__file__).resolve().parents[1] / "support"
        self.run_well(CC, "-std=c99", "-Wall", "-Wextra", "-Werror", "-fopenmp", "-fsanitize=address,undefined",
                      "-c", *sorted(KIT.glob("*.c")))
        objects = sorted(self.folder.glob("*.o"))
        for compiler, sources in [(CC, [support / "use_kit.c", "-lm"]),
                                  ("gfortran", [KIT / "adBuffer.f", KIT / "admm_tapenade_interface.f90",
                                                support / "expectations.f90", support / "use_kit.f90"])]:
            self.run_well(compiler, "-fopenmp", "-fsanitize=address,undefined", f"-I{KIT}", *sources, *objects)
            self.assertAlmostEqual(float(self.run_well("./a.out").removeprefix("Condensed adjoint:")), 3 * 1.74, 12)


class RealPrograms(TapenadeTest):
    """What projects that use Tapenade have in their sources."""

    def test_function_whose_interface_was_stripped(self):
        self.write("a.f90", """\
            module m
              implicit none
              real(8) :: scale = 2
            contains
              subroutine f(x, y)
                real(8) :: x, y
                scale = x
                y = scale*cube(x)
              end subroutine
            end module
            function cube(x) result(c)
              real(8) :: x, c
              c = x**3
            end function
            """)
        self.refuse(["-head", "f(y)/(x)", "a.f90"], "no type is declared for the function 'cube'")
        self.tapenade("-head", "f(y)/(x)", "a.f90")
        self.write("main.f90", "use m_diff\nreal(8) y, yd, z\ncall f_d(2d0, 1d0, y, yd); call f(2d0, z)\n"
                   "print *, yd, z; end\nreal(8) function cube(x)\nreal(8) x\ncube = x**3\nend\n")
        self.run_well("gfortran", "-fsyntax-only", "a_d.f90")
        self.run_well("gfortran", "a_d.f90", "main.f90")
        self.assertEqual([float(word) for word in self.run_well("./a.out").split()], [32, 16])

    def test_only_list_with_a_name_that_was_stripped(self):
        self.write("a.f90", """\
            module m
              real(8) :: scale
            end module
            subroutine f(x, y)
              use m, only: stripped, factor => scale
              real(8) :: x, y
              factor = x
              y = factor*x
            end
            """)
        self.tapenade("-head", "f(y)/(x)", "a.f90")
        self.run_well("gfortran", "-fsyntax-only", "a_d.f90")

    def test_component_with_the_name_of_a_copied_procedure(self):
        self.write("a.f90", """\
            module m
              type state
                real(8) :: slope
              end type
              type(state) :: s
            end module
            subroutine slope(x, y)
              use m
              real(8) :: x, y
              s%slope = x
              y = s%slope*x
            end
            """)
        self.succeed("-head", "slope(y)/(x)", "a.f90")
        self.run_well("gfortran", "-fsyntax-only", "a_d.f90")

    def test_black_box_that_overwrites_allocatable_components(self):
        self.write("a.f90", """\
            module m
              type system
                integer :: calls = 0
                character(4) :: name = 'none'
                real(8), allocatable :: diagonal(:), rhs(:), absent(:, :)
              end type
            end module
            subroutine f(x, s, y)
              use m
              type(system) :: s
              real(8) :: x, y
              s%rhs = 1
              do i = 1, 3
                s%diagonal = x*i
                call solve(s)
              end do
              y = sum(s%rhs)
            end
            """)
        said = self.tapenade("-b", "-with-value", "-head", "f(y)/(x)", "a.f90")
        self.assertNotIn("warning", said)
        self.write("main.f90", """\
            subroutine solve(s)
              use m_diff
              type(system) :: s
              s%rhs = s%rhs/s%diagonal
              s%calls = s%calls + 1
            end
            subroutine solve_b(s, sb)
              use m_diff
              type(system) :: s
              type(system_diff) :: sb
              if (s%diagonal(1) /= 2*(s%calls + 1)) error stop
              sb%rhs = sb%rhs/s%diagonal
              sb%diagonal = sb%diagonal - sb%rhs*s%rhs/s%diagonal
            end
            use m_diff
            type(system) :: s
            type(system_diff) :: sb
            real(8) :: xb, y, yb = 1
            allocate (s%diagonal(2), s%rhs(0:1))
            call f_b(2d0, xb, s, sb, y, yb)
            print *, 16*xb, s%calls, 48*s%rhs(1)
            end
            """)
        self.run_well("gfortran", "-fcheck=all", "a_b.f90", "main.f90")
        self.assertEqual([round(float(word), 12) for word in self.run_well("./a.out").split()], [-1, 3, 1])

    def test_bounds_of_a_component_are_recorded_once_for_a_section(self):
        self.write("a.f90", """\
            module m
              type state
                real(8), allocatable :: u(:, :)
              end type
            contains
              subroutine run(n, x, y)
                type(state) :: s
                real(8) :: x, y, h(n)
                allocate (s%u(n, 2))
                s%u = x
                do i = 1, 3
                  h = s%u(:, 1 + mod(i, 2))
                  s%u(:, 2 - mod(i, 2)) = 2*h
                end do
                y = sum(s%u)
              end subroutine
              subroutine f(x, n, y)
                real(8) :: x, y, z
                y = 0
                do k = 1, 2
                  call run(n*k, x + y, z)
                  y = z
                end do
              end subroutine
            end module
            """)
        self.succeed("-b", "-head", "f(y)/(x)", "a.f90")
        self.write("main.f90", "use m_diff\ninterface; integer(8) function adjoin_held() bind(c); end; end interface\n"
                   "real(8) xb, y, yb; yb = 1; call f_b(1d0, xb, 10000, y, yb); print *, xb, adjoin_held(); end\n")
        self.run_well("gfortran", "a_b.f90", "main.f90", *self.flags("-libs"))
        slope, held = map(float, self.run_well("./a.out").split())
        self.assertEqual(slope, 240000 * (1 + 120000))
        self.assertLess(held, 3e6)
