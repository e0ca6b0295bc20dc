module things
  implicit none
  type pair
    real(8) :: a, b
  end type
  real(8) :: factor
contains
  subroutine top(p, y)
    type(pair) :: p
    real(8) :: y, u
    common /blk/ u
    y = factor*u*p%a*p%b
  end subroutine
end module

subroutine set(value)
  use things
  real(8) :: value
  factor = value
end subroutine

subroutine square(x, y) bind(c, name='c_square')
  use, intrinsic :: iso_c_binding
  real(c_double) :: x, y
  y = x*x
end subroutine
