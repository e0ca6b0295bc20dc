module model
  implicit none
  type pair
    integer :: n
    real(8) :: a, b
  end type
  real(8) :: gain
contains
  real(8) function f(p, unused, aside)
    type(pair), intent(in) :: p
    real(8), intent(in) :: unused(2)
    real(8), intent(out) :: aside
    aside = p%n*p%a
    f = gain*p%a*p%b
  end function
end module
