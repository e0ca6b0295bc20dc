module model
  implicit none
  type state
    integer :: n
    real(8), allocatable :: x(:)
    real(8) :: weight, spare, cost
  end type
  real(8) :: gain
  interface go
    module procedure run
  end interface
contains
  subroutine run(s, unused, idle)
    type(state), intent(inout) :: s
    real(8), intent(in) :: unused
    real(8), intent(out) :: idle
    s%cost = gain*s%weight*sum(s%x**2)
    idle = 3
  end subroutine

  ! Its dummy has the name of a derivative in the module, which must keep that name.
  subroutine other(gain_d)
    use iso_fortran_env
    real(8) :: gain_d
    gain_d = 0
  end subroutine
end module

module selection
  use model, only: state, gain
end module

module front
  use model
  private
  public :: run, go
end module
