! A type with private components is copied outside its module, which also has a protected counter.
module vec
  implicit none
  private
  public :: v2, operator(*), make, norm, count
  type v2
    private
    real(8) :: a = 0, b = 0
    integer :: tag = 3
  end type
  integer, protected :: count = 0
  interface operator(*)
    module procedure scale
  end interface
contains
  type(v2) function make(a, b)
    real(8), intent(in) :: a, b
    make%a = a; make%b = b
    count = count + 1
  end function
  type(v2) function scale(s, v)
    real(8), intent(in) :: s
    type(v2), intent(in) :: v
    scale = v2(s*v%a, s*v%b, v%tag)
  end function
  real(8) function norm(v)
    type(v2), intent(in) :: v
    norm = sqrt(v%a**2 + v%b**2)*v%tag
  end function
end module
subroutine top(x, y)
  use vec
  real(8) x(8), y(4)
  type(v2) :: p, q(3)
  do i = 1, 4
    p = x(i)*make(x(5), x(i+4))
    q(1) = p
    y(i) = norm(q(1)) + norm(2d0*make(1d0, 2d0))
  end do
end
