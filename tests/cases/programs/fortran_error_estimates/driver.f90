! Counts the terms of x and of twice.
real(c_double) function weigh(adjoint, value, name) bind(c)
  use, intrinsic :: iso_c_binding
  implicit none
  real(c_double), value :: adjoint, value
  character(kind=c_char) :: name(*)
  weigh = 0
  if (name(1) == 'x' .or. name(1) == 't') weigh = abs(adjoint*value)
end function

program driver
  use expectations
  use model_diff
  implicit none
  real :: x(5) = [1, 9, 2, 9, 3]
  real(8) :: error(1)
  call expect(norm_err(x(::2), (1.0, -2.0), error) == 4, 'the value')
  call expect_near(error(1), 28d0 + 2 + 12, 'the error')
end program
