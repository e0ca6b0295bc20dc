module solver
  implicit none
  private
  public :: iterate, problem, total
  type, abstract :: problem
    real(8) :: scale = 1
  contains
    procedure(residual_of), deferred :: residual
  end type
  abstract interface
    real(8) function residual_of(self, u)
      import
      class(problem), intent(in) :: self
      real(8), intent(in) :: u
    end function
  end interface
contains
  subroutine iterate(step, u)
    interface
      subroutine step(u)
        real(8), intent(inout) :: u
      end subroutine
    end interface
    real(8), intent(inout) :: u
    integer :: i
    do i = 1, 2
      call step(u)
    end do
  end subroutine

  real(8) function total(p, u)
    class(problem), intent(in) :: p
    real(8), intent(in) :: u
    total = p%scale*p%residual(u)
  end function
end module
