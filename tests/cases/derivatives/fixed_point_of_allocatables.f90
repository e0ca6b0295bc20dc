! Assignments that may reallocate do not hinder FP-LOOP, even where the one trip that is repeated does allocate.
subroutine top(x, y)
  implicit none
  double precision, intent(in) :: x(8)
  double precision, intent(out) :: y(4)
  double precision, allocatable :: u(:), next(:)
  double precision :: change
  integer :: round
  allocate (u(4))
  u = 0
  y = 0
  do round = 1, 2
    change = 1
    !$AD FP-LOOP u adj_reduction=1d-26
    do while (change > 1d-14) ! explains: only its last trips are reversed
      next = x(1:4) + 0.3d0*x(5:8)*sin(u)
      change = maxval(abs(next - u))
      u = next
    end do
    y = y + u*next
    deallocate (next)
  end do
end subroutine top
