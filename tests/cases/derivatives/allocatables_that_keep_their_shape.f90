! Sections and allocatables that can be seen through, beside ones whose bounds or shape change afterwards.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), allocatable :: steady(:, :), rate(:, :), growing(:)
  integer :: n, t, last
  n = 3 + int(abs(x(1))/100)
  allocate(steady(0:n, -1:n), rate(2:n, 2:n))
  steady = spread(x(1:n + 1), 2, n + 2)*spread(x(4:n + 5), 1, n + 1)
  growing = x(1:2)
  last = n
  do t = 1, 3
    rate = sin(steady(1:n - 1, n:2:-1))
    call relax(steady(n - 1:1:-1, 0:n - 2), rate)
    associate (edge => steady(t, last:-1:-2))
      last = last - 1
      edge = edge*edge(size(edge)) + lbound(rate, 1)
    end associate
    growing = [growing*steady(0, t), x(t)]
  end do
  y = [sum(steady), steady(1, 1), sum(growing), growing(ubound(growing, 1) - 1)]
contains
  subroutine relax(field, change)
    real(8), intent(inout) :: field(0:, :)
    real(8), intent(in) :: change(:, :)
    field = field + 0.3d0*change*field(0, ubound(field, 2))
  end subroutine
end subroutine
