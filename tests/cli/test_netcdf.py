"""Forcing that is got from one netCDF file is told from diagnostics that are put into another."""
import shlex
import unittest

from support import CC, CommandTest

C = """
#include <math.h>
#include <netcdf.h>

int forcing, history;

static int attach(const char *name)
{
    int handle = -1;
    nc_open(name, NC_WRITE, &handle);
    return handle;
}

static void step(int from, int to, double *u)
{
    double force;
    nc_get_var_double(from, 0, &force);
    *u = sin(*u) * force;
    nc_put_var_double(to, 0, u);
    nc_sync(to);
}

void by_module(double *u)
{
    for (int i = 0; i < 9; i++)
        step(forcing, history, u);
}

void by_argument(int from, int to, double *u)
{
    for (int i = 0; i < 9; i++)
        step(from, to, u);
}

void by_variable_name(const char *forcing_name, const char *log_name, double *u)
{
    int from = attach(forcing_name), to = attach(log_name), group;
    nc_inq_grp_ncid(from, "wind", &group);
    for (int i = 0; i < 9; i++)
        step(group, to, u);
}

void by_constant_name(double *u)
{
    nc_create("log.nc", NC_CLOBBER, &history);
    for (int i = 0; i < 9; i++) {
        int from = attach("forcing.nc");
        step(from, history, u);
        nc_close(from);
    }
}
"""

FORTRAN = """
module netcdf_files
  use netcdf
  implicit none
  type files
    integer :: forcing = -1, log = -1
  end type files
  integer :: forcing, log
  character(80) :: forcing_name, log_name
contains
  subroutine check(status)
    integer, intent(in) :: status
    if (status /= nf90_noerr) stop 1
  end subroutine check

  subroutine attach(name, handle)
    character(*), intent(in) :: name
    integer, intent(out) :: handle
    call check(nf90_open(trim(name), nf90_write, handle))
  end subroutine attach

  subroutine step(from, to, u)
    integer, intent(in) :: from, to
    double precision :: u(4), force(4)
    call check(nf90_get_var(from, 1, force))
    u = sin(u)*force
    call check(nf90_put_var(to, 1, u))
    call check(nf90_sync(to))
  end subroutine step

  subroutine by_module(u)
    double precision :: u(4)
    integer :: i
    do i = 1, 9
      call step(forcing, log, u)
    end do
  end subroutine by_module

  subroutine by_argument(held, u)
    type(files) :: held
    double precision :: u(4)
    integer :: i
    do i = 1, 9
      call step(held%forcing, held%log, u)
    end do
  end subroutine by_argument

  subroutine by_variable_name(u)
    double precision :: u(4)
    integer :: i, from, group, to
    call attach(forcing_name, from)
    call check(nf90_inq_grp_ncid(from, 'wind', group))
    call check(nf90_create(log_name, nf90_clobber, to))
    do i = 1, 9
      call step(group, to, u)
    end do
  end subroutine by_variable_name

  subroutine by_constant_name(u)
    double precision :: u(4)
    integer :: i
    call check(nf90_create('log.nc', nf90_clobber, log))
    do i = 1, 9
      call attach('forcing.nc', forcing)
      call step(forcing, log, u)
      call check(nf90_close(forcing))
    end do
  end subroutine by_constant_name
end module netcdf_files
"""


class Netcdf(CommandTest):
    def check(self, compiler, name, text):
        self.write(name, text)
        cflags = shlex.split(self.run_well(self.adjoin, "-cflags"))
        for head in ("by_module", "by_argument", "by_variable_name", "by_constant_name"):
            with self.subTest(head):
                self.run_well(self.adjoin, "-verify", "-reverse", "-head", f"{head}(u)/(u)", name)
                self.run_well(compiler, "-fsyntax-only", "-I/usr/include", *cflags, name, name.replace(".", "_b."))

    def test_c(self):
        self.check(CC, "model.c", C)

    def test_fortran(self):
        self.check("gfortran", "model.f90", FORTRAN)


if __name__ == "__main__":
    unittest.main()
