! Assertions for the Fortran drivers of tests/cases/programs. The first that fails ends the program.
module expectations
  use, intrinsic :: iso_fortran_env, only: error_unit, real64
  implicit none
  private
  public :: expect, expect_near
contains
  ! Equal but for rounding, or to within a relative `tolerance`.
  impure elemental subroutine expect_near(got, wanted, what, tolerance)
    real(real64), intent(in) :: got, wanted
    character(*), intent(in) :: what
    real(real64), intent(in), optional :: tolerance
    real(real64) :: allowed
    allowed = 1e-12_real64
    if (present(tolerance)) allowed = tolerance
    if (abs(got - wanted) <= allowed*(1 + abs(wanted))) return
    write (error_unit, *) what, ' is', got, ', not', wanted
    error stop
  end subroutine expect_near

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    write (error_unit, *) 'it is not so that ', what
    error stop
  end subroutine expect
end module expectations
