! Procedure pointers in an array of records, and an internal procedure passed with its host's variables.
module reactions
  implicit none
  type reaction
    real(8) :: constant
    procedure(first_order), pointer :: rate => null()
    procedure(inhibition), pointer, nopass :: factor => null()
  end type
contains
  real(8) function first_order(r, c)
    class(reaction), intent(in) :: r
    real(8), intent(in) :: c
    first_order = r%constant*c
  end function
  real(8) function saturating(r, c)
    class(reaction), intent(in) :: r
    real(8), intent(in) :: c
    saturating = c/(r%constant + c)
  end function
  real(8) function inhibition(c)
    real(8), intent(in) :: c
    inhibition = exp(-c)
  end function
  real(8) function midpoint(f, c)
    interface
      real(8) function f(c)
        real(8), intent(in) :: c
      end function
    end interface
    real(8), intent(in) :: c
    midpoint = c + 0.3d0*f(c + 0.15d0*f(c))
  end function
end module

subroutine top(x, y)
  use reactions
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(reaction) :: steps(2)
  integer :: i
  steps%constant = x(5:6)
  steps(1)%rate => first_order
  steps(2)%rate => saturating
  steps(2)%factor => inhibition
  do i = 1, 4
    y(i) = midpoint(net_rate, x(i))
  end do
contains
  real(8) function net_rate(c)
    real(8), intent(in) :: c
    integer :: k
    net_rate = x(7)/i
    do k = 1, 2
      net_rate = net_rate - steps(k)%rate(c)/4
      if (associated(steps(k)%factor)) net_rate = net_rate*steps(k)%factor(c*x(8))
    end do
  end function
end subroutine
