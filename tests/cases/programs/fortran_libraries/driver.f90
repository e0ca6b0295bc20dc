program driver
  use expectations
  implicit none
  integer, parameter :: outputs = 7, in_single = 5
  call check(3)
  call check(20)
contains
  subroutine check(n)
    integer, intent(in) :: n
    double precision, dimension(n*(n + 1)) :: x, direction, xb
    double precision, dimension(outputs) :: y, yd, yb, ahead, behind
    double precision :: rows(2, n*(n + 1)), results(2, outputs), step, rounding
    integer :: i
    x = [(sin(1d0 + i*i)/3, i=1, size(x))]
    direction = [(cos(2d0 + i*i), i=1, size(x))]
    call model_d(n, x, direction, y, yd)
    rows(1, :) = x
    rows(2, :) = direction
    call model_dv(n, x, rows, y, results)
    call expect_near(results(2, :), yd, 'the second tangent', 1d-5)
    do i = 1, outputs
      step = merge(1d-3, 1d-6, i == in_single)
      rounding = merge(1d-5, 1d-10, i == in_single)
      call model(n, x + step*direction, ahead)
      call model(n, x - step*direction, behind)
      call expect_near(yd(i), (ahead(i) - behind(i))/(2*step), 'the tangent', step)
      xb = 0
      yb = 0
      yb(i) = 1
      results(1, :) = 1
      results(2, :) = yb
      call model_b(n, x, xb, y, yb)
      call expect_near(sum(xb*direction), yd(i), 'the adjoint', rounding)
      xb = 0
      yb = results(2, :)
      call model_b_plain(n, x, xb, y, yb)
      call expect_near(sum(xb*direction), yd(i), 'the plain adjoint', rounding)
      rows = 0
      call model_bv(n, x, rows, y, results)
      call expect_near(sum(rows(2, :)*direction), yd(i), 'the second adjoint', rounding)
    end do
  end subroutine check
end program driver
