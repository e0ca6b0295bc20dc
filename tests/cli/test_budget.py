"""Adjoints under a memory budget: effects that happen once, spilling, reports, and the messages at the limits."""
import shlex
import unittest

from support import CC, CommandTest

DRIVER = r"""
#include <adjoin.h>
#include <stdio.h>
#include <stdlib.h>
void ROUTINE(int *n, int *steps, double *u, double *ub, double *cost, double *costb);
int main(int count, char **words)
{
    int n = 400, steps = count > 1 ? atoi(words[1]) : 300;
    static double u[400], ub[400];
    double cost = 0, costb = 1, digest = 0, state = 0;
    for (int i = 0; i < n; i++)
        u[i] = 1 + i % 7 / 9.0, ub[i] = i % 2;
    ROUTINE(&n, &steps, u, ub, &cost, &costb);
    for (int i = 0; i < n; i++)
        digest += (ub[i] - i % 2) * (1 + i % 5), state += u[i];
    printf("%.10e %.10e %.10e\n%zu %zu\n", digest, VALUES * cost, VALUES * state, adjoin_recomputed(), adjoin_peak());
}
"""

STDIO = r"""
#include <math.h>
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
static double noise(void)
{
    static unsigned seed = 1;
    seed = seed * 69069 + 1;
    return seed / 4294967296.0;
}
double kick(void) { return noise() - 0.5; }
void run(int *size, int *steps, double *u, double *cost)
{
    int n = *size, file, dimension, variable;
    double *forcing = malloc(sizeof(double) * n), rate = 0;
    for (int i = 0; i < n; i++)
        forcing[i] = cos(i);
    nc_create("forcing.nc", NC_CLOBBER, &file);
    nc_def_dim(file, "x", n, &dimension);
    nc_def_var(file, "f", NC_DOUBLE, 1, &dimension, &variable);
    nc_enddef(file);
    nc_put_var_double(file, variable, forcing);
    FILE *rates = fopen("rates.txt", "r"), *log = fopen("log.txt", "w");
    for (int step = 0; step < *steps; step++) {
        size_t start = step % 90, count = 3;
        nc_get_vara_double(file, variable, &start, &count, forcing);
        if (fscanf(rates, "%lf", &rate) != 1)
            exit(3);
        double random = kick() + rand() / (double)RAND_MAX;
        for (int i = 0; i < n; i++)
            u[i] += 0.01 * rate * sin(u[(i + 1) % n] * random) + 0.01 * forcing[i % 3] * u[i];
        fprintf(log, "%d %.6f\n", step, u[0]);
    }
    nc_close(file);
    fclose(rates);
    fclose(log);
    free(forcing);
    *cost = 0;
    for (int i = 0; i < n; i++)
        *cost += u[i] * u[i];
}
"""

FORTRAN = """
subroutine run(n, steps, u, cost)
  use netcdf
  implicit none
  integer :: n, steps, step, i, file, dimension, variable, status, size, out, field, unit
  real(8) :: u(n), cost, rate, random, forcing(3)
  call random_seed(size=size)
  call random_seed(put=[(i, i = 1, size)])
  status = nf90_create('forcing.nc', nf90_clobber, file)
  status = nf90_def_dim(file, 'x', 100, dimension)
  status = nf90_def_var(file, 'f', nf90_double, [dimension], variable)
  status = nf90_enddef(file)
  status = nf90_put_var(file, variable, [(cos(1d0*i), i = 1, 100)])
  status = nf90_create('state.nc', nf90_clobber, out)
  status = nf90_def_dim(out, 'x', n, dimension)
  status = nf90_def_var(out, 'u', nf90_double, [dimension], field)
  status = nf90_enddef(out)
  open (10, file='rates.txt')
  open (11, file='log.txt')
  step = 0
  do
    if (nf90_get_var(file, variable, forcing, start=[1 + mod(step, 90)]) /= nf90_noerr) stop 3
    read (10, *, iostat=status) rate
    if (status /= 0 .or. step == steps) exit
    call random_number(random)
    u = u + 0.01d0*rate*sin(cshift(u, 1)*random) + 0.01d0*forcing(2)*u
    step = step + 1
    write (11, '(i5, f12.6)') step, u(1)
    if (mod(step, 100) /= 0) cycle
    status = nf90_put_var(out, field, u)
    open (newunit=unit, file='snapshot'//achar(48 + step/100))
    write (unit, *) u
    close (unit)
  end do
  status = nf90_close(file) + nf90_close(out)
  close (10)
  close (11)
  cost = sum(u**2)
end subroutine
"""

ITERATION = """
#include <math.h>
void run(int *n, int *steps, double *u, double *cost)
{
    double z[400] = {0};
    int trip = 0;
    // $AD FP-LOOP z
    while (trip++ < *steps)
        for (int i = 0; i < *n; i++)
            z[i] = u[i] + GAIN * sin(z[i]);
    *cost = z[1] * z[2];
}
"""

CALLS = """
#include <math.h>
static void stage(int n, double *u)
{
    double sum = 0;
    for (int j = 0; j < n * n; j++)
        sum += exp(-u[j % n]) * exp(-u[j / n] * u[j % 7]);
    if (n < 0) { /* too long to be inlined */
        FILLER
    }
    u[1] = u[1] * cos(sum / n / n);
}
void run(int *n, int *steps, double *u, double *cost)
{
    (void)steps;
    stage(*n, u);
    stage(*n, u);
    stage(*n, u);
    *cost = u[1] * u[2];
}
""".replace("FILLER", "sum += 1;" * 650)


class Budget(CommandTest):
    def build(self, name, text, *options):
        self.write(name, text)
        self.write("driver.c", DRIVER)
        self.write("rates.txt", "".join(f"{1 + step % 3}.5\n" for step in range(400)))
        is_fortran = name.endswith(".f90")
        self.said = self.attempt(self.adjoin, "-verify", "-reverse", *options, "-head", "run(cost)/(u)", name)
        self.assertEqual(self.said.returncode, 0, self.said.stderr)
        cflags, libs = (shlex.split(self.run_well(self.adjoin, query)) for query in ("-cflags", "-libs"))
        self.run_well(CC, "-c", "driver.c", f"-DROUTINE=run_b{'_' * is_fortran}",
                      f"-DVALUES={int('-with-value' in options)}", *cflags)
        self.run_well("gfortran" if is_fortran else CC, "-O1", "-fsanitize=address,undefined", "-I/usr/include",
                      *cflags, "driver.o", name, name.replace(".", "_b."), *libs, "-Wl,--as-needed", "-lnetcdff",
                      "-lnetcdf", "-o", "program")

    def start(self, settings, *arguments):
        return self.attempt("env", *settings.split(), "./program", *arguments)

    def results(self, settings="", *arguments):
        """The numbers as text, the trips that ran again, and the peak."""
        done = self.start(settings, *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        numbers, counts = done.stdout.splitlines()
        return numbers, *map(int, counts.split())

    def assert_stops(self, settings, message):
        done = self.start(settings)
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, message)

    def check_effects(self):
        wanted, again, peak = self.results()
        log = self.read("log.txt")
        self.assertEqual((again, len(log.splitlines())), (0, 300))
        (self.folder / "spill").mkdir(exist_ok=True)
        for settings in ("ADJOIN_MEMORY=160K", "ADJOIN_MEMORY=64k ADJOIN_SPILL=spill", "ADJOIN_CHECKPOINTS=4"):
            with self.subTest(settings):
                got, again, bounded = self.results(settings)
                self.assertEqual((got, self.read("log.txt")), (wanted, log))
                self.assertGreater(again, 200)
                self.assertLess(bounded, min(peak / 4, 160 << 10))
        self.assertEqual(list((self.folder / "spill").iterdir()), [])

    def test_c_reads_the_same_and_writes_once(self):
        for options in ([], ["-with-value"]):
            self.build("model.c", STDIO, *options)
            self.check_effects()
        self.assert_stops("ADJOIN_MEMORY=4K", r"model.c:25: the memory budget of 4096 bytes is too small")
        self.assert_stops("ADJOIN_MEMORY=lots", "ADJOIN_MEMORY is 'lots', which is not a size")
        self.assert_stops("ADJOIN_MEMORY=64K ADJOIN_SPILL=absent", "cannot create a file .* 'absent': No such file")
        full = self.attempt("sh", "-c", "trap '' XFSZ; ulimit -f 32; ADJOIN_MEMORY=64K ADJOIN_SPILL=. ./program")
        self.assertRegex(full.stderr, "cannot write a file for checkpoints")

    def test_fortran_reads_the_same_and_writes_once(self):
        self.build("model.f90", FORTRAN, "-with-value", "-profile")
        self.check_effects()
        said = self.start("ADJOIN_REPORT=1 ADJOIN_PROGRESS=1e-9 ADJOIN_MEMORY=160K").stderr
        for line in (r"model.f90:21: 301 trips of up to", r"model.f90:26: [\d.]+ KiB at the peak",
                     r"forward sweep, 200 trips done", r"backward sweep, 200 of 301 trips done"):
            self.assertRegex(said, line)

    def test_a_fixed_point_needs_no_memory_for_its_iterations(self):
        self.build("model.c", "#define GAIN 0.4" + ITERATION)
        few, many = self.results("", "60"), self.results("", "3000")
        self.assertEqual((few[0], few[2]), (many[0], many[2]))
        self.build("model.c", "#define GAIN 0.4" + ITERATION.replace("$AD", ""))
        unrolled = self.results("", "60")
        self.assertAlmostEqual(float(unrolled[0].split()[0]), float(few[0].split()[0]), places=7)

    def test_a_fixed_point_that_repels_stops(self):
        self.build("model.c", ITERATION.replace("GAIN * sin(z[i])", "1.5 * z[i]"))
        self.assert_stops("", "model.c:8: the adjoint of this fixed-point loop does not converge")

    def test_heavy_calls_are_checkpointed_only_under_pressure(self):
        self.build("model.c", CALLS)
        wanted, again, peak = self.results()
        got, bounded_again, _ = self.results(f"ADJOIN_MEMORY={peak // 2}")
        self.assertEqual((got, again, bounded_again > 0), (wanted, 0, True))
        for options in (["-defaultnocheckpoint"], ["-nocheckpoint", "other stage"]):
            self.succeed("-reverse", *options, "-head", "run(cost)/(u)", "model.c")
            self.assertNotIn("adjoin_steps", self.read("model_b.c"))

    def test_a_false_claim_of_independence_is_reported(self):
        self.write("model.c", "void f(int n, double *u)\n{\n    // $AD II-LOOP\n    for (int i = 1; i < n; i++)\n"
                              "        u[i] *= u[i - 1];\n}\n")
        said = self.attempt(self.adjoin, "-reverse", "-head", "f(u)/(u)", "model.c")
        self.assertEqual(said.returncode, 0)
        self.assertRegex(said.stderr, "model.c:3.*II-LOOP is ignored: one trip uses an element of 'u'")

    def test_a_region_without_derivatives_leaves_them_as_they_were(self):
        self.build("model.c", """
static void twice(double *v) { *v *= 2; }
void run(int *n, int *steps, double *u, double *cost)
{
    struct { double value; } whole = {u[1] * 5}, other = {u[1] * 10};
    double a = u[0] * 3, b = u[1];
    (void)n, (void)steps;
    /* $AD DO-NOT-DIFF */
    a = a * 7 + u[2];
    whole = other;
    twice(&b);
    double fresh = u[0] * 0;
    /* $AD END-DO-NOT-DIFF */
    *cost = a + b + whole.value + fresh;
}
""", "-with-value")
        digest, cost, _ = map(float, self.results()[0].split())
        self.assertAlmostEqual(digest, 3 * 1 + 6 * 2)
        self.assertAlmostEqual(cost, 21 + 11 / 9 + 120 / 9)


if __name__ == "__main__":
    unittest.main()
