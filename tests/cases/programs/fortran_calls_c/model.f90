subroutine model(x, y)
  use, intrinsic :: iso_c_binding
  implicit none
  real(c_double), intent(in) :: x(3)
  real(c_double), intent(out) :: y
  real(c_double) :: v(2)
  interface
    real(c_double) function squares(n, v, weight) bind(c, name='weighted_squares')
      import
      integer(c_int), value :: n
      real(c_double), intent(in) :: v(*)
      real(c_double), value :: weight
    end function
  end interface
  v = x(1:2)
  call square_in_place(2, v)
  y = squares(2, v, x(3))
end subroutine
