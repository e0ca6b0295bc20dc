! One loop saves two fields and copies over them. GCC 12.2 may make four calls of memcpy of it, out of order.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: u(40), v(40)
  real(8), allocatable :: u_new(:), v_new(:)
  integer :: i, step
  allocate (u_new(40), v_new(40))
  do i = 1, 40
    u(i) = x(mod(i, 8) + 1)
    v(i) = sin(u(i))
  end do
  do step = 1, 3
    do i = 1, 40
      u_new(i) = u(i)*v(41 - i)
      v_new(i) = sin(v(i)*u(41 - i)) + u(mod(i, 40) + 1)*v(i)
    end do
    do i = 1, 40
      u(i) = u_new(i)
      v(i) = v_new(i)
    end do
  end do
  y = u(1:4)*v(5:8)
end subroutine top
