! BIND(C) types and enumerations, and a record passed by value.
! also to second order: b_d
module interop
  use, intrinsic :: iso_c_binding
  implicit none
  enum, bind(c)
    enumerator :: cubic = 3, growing
  end enum
  type, bind(c) :: context
    integer(c_int) :: law, n
    real(c_double) :: gain
  end type
contains
  subroutine transform(c, v) bind(c, name="transform_values")
    type(context), value :: c
    real(c_double), intent(inout) :: v(*)
    integer :: i
    do i = 1, c%n
      if (c%law == cubic) v(i) = (v(i)*c%gain + v(1))**(1d0/3)
      if (c%law == growing) v(i) = exp(v(i)*c%gain/3) - 1
    end do
  end subroutine
end module

subroutine top(x, y)
  use interop
  implicit none
  real(c_double), intent(in) :: x(8)
  real(c_double), intent(out) :: y(4)
  real(c_double) :: buffer(6)
  buffer = x(1:6)
  call transform(context(cubic, 6, x(7)), buffer)
  call transform(context(growing, 3, x(8)), buffer(3))
  y = buffer(1:4)*buffer(3:6)
end subroutine
