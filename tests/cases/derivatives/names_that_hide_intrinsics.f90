! Variables named like the intrinsics and routines that the derivative needs, and names at the longest length.
module hiding
  implicit none
  real(8) :: temp = 2, tempb = 3, trips(2) = [1, 2]
contains
  subroutine blend(size, cos, max)
    integer, intent(in) :: size
    real(8), intent(inout) :: cos(size), max(:)
    real(8) :: merge, int, c_loc, c_f_pointer, lbound, sign
    real(8) :: a_name_that_has_every_one_of_the_sixty_three_characters_allowed(size)
    integer :: i
    merge = cos(1)
    do i = 1, size
      int = sin(cos(i))*max(i)
      c_loc = abs(int - merge)**1.5d0
      a_name_that_has_every_one_of_the_sixty_three_characters_allowed(i) = c_loc*temp
      c_f_pointer = cos(i)
      cos(i) = c_f_pointer*int + tempb
      merge = merge*sin(c_loc)
    end do
    lbound = merge*trips(2)
    sign = sum(a_name_that_has_every_one_of_the_sixty_three_characters_allowed**2)
    max(size:1:-1) = max(1:size)*lbound + sign
  end subroutine blend
end module hiding

subroutine top(x, y)
  use hiding, only: blend
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: real(4), top_b
  integer :: blend_fwd
  real = x(1:4)
  y = x(5:8)
  do blend_fwd = 3, 4
    call blend(blend_fwd, real, y)
  end do
  top_b = real(1)*real(4)
  y = y*top_b
end subroutine top
