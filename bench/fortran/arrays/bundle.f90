! Squared reprojection error of a bundle adjustment. n = cameras, points, observations.
module bundle
  implicit none
contains
  pure function rotated(axis, v)
    real(8), intent(in) :: axis(3), v(3)
    real(8) :: rotated(3), angle, c, w(3), cross(3)
    angle = sqrt(sum(axis**2))
    c = cos(angle)
    w = axis/angle
    cross = [w(2)*v(3) - w(3)*v(2), w(3)*v(1) - w(1)*v(3), w(1)*v(2) - w(2)*v(1)]
    rotated = v*c + cross*sin(angle) + w*(dot_product(w, v)*(1 - c))
  end function

  pure function projected(camera, point)
    real(8), intent(in) :: camera(11), point(3)
    real(8) :: projected(2), seen(3), flat(2), r2
    seen = rotated(camera(1:3), point - camera(4:6))
    flat = seen(1:2)/(seen(3) + 4)
    r2 = sum(flat**2)
    projected = flat*(camera(7)*(1 + camera(10)*r2 + camera(11)*r2**2)) + camera(8:9)
  end function

  pure real(8) function misfit(n, cameras, points, pixels)
    integer, intent(in) :: n(3)
    real(8), intent(in) :: cameras(11, 0:n(1) - 1), points(3, 0:n(2) - 1), pixels(2, 0:n(3) - 1)
    integer :: i
    misfit = 0
    do i = 0, n(3) - 1
      misfit = misfit + sum((projected(cameras(:, mod(i, n(1))), points(:, mod(i, n(2)))) - pixels(:, i))**2)
    end do
  end function
end module

subroutine kernel(n, p, x, y)
  use bundle
  implicit none
  integer, intent(in) :: n(3)
  real(8), intent(in) :: p(*), x(*)
  real(8), intent(out) :: y
  y = misfit(n, x, x(11*n(1) + 1), p)
end subroutine
