! Variables and procedures are named like intrinsics that the derivatives need.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: cos, sum, log(2), sign, real, merge
  integer :: size, max, int, kind
  real(8), allocatable :: allocated(:)
  size = 4; max = 2; kind = 1
  sum = 0
  allocated = x(:size)
  do int = 1, size
    cos = sin(allocated(int)*x(int + 4))
    sign = abs(cos - 0.5d0)
    allocated(int) = x(int)**sign
    sum = sum + sqrt(cos**2 + 1)*allocated(int)
  end do
  log = allocated(:max)*sum
  real = min(log(kind), log(max))
  merge = tanh(real/10)
  y = [log, real, merge]
contains
  function tanh(a_very_long_name_that_has_exactly_sixty_three_characters_in_all)
    double precision :: tanh, a_very_long_name_that_has_exactly_sixty_three_characters_in_all
    tanh = a_very_long_name_that_has_exactly_sixty_three_characters_in_all**2
  end function
end subroutine
