! Squared reprojection error of a bundle adjustment. n = cameras, points, observations.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(3)
  real(8), intent(in) :: p(2, n(3)), x(*)
  real(8), intent(out) :: y
  real(8) :: pixel(2)
  integer :: i
  y = 0
  do i = 1, n(3)
    call project(x(11*mod(i - 1, n(1)) + 1), x(11*n(1) + 3*mod(i - 1, n(2)) + 1), pixel)
    y = y + (pixel(1) - p(1, i))**2 + (pixel(2) - p(2, i))**2
  end do
contains
  subroutine rotate(axis, v, out)
    real(8), intent(in) :: axis(3), v(3)
    real(8), intent(out) :: out(3)
    real(8) :: angle, c, s, w(3), cross(3), along
    integer :: k
    angle = sqrt(axis(1)**2 + axis(2)**2 + axis(3)**2)
    c = cos(angle)
    s = sin(angle)
    do k = 1, 3
      w(k) = axis(k)/angle
    end do
    cross(1) = w(2)*v(3) - w(3)*v(2)
    cross(2) = w(3)*v(1) - w(1)*v(3)
    cross(3) = w(1)*v(2) - w(2)*v(1)
    along = (w(1)*v(1) + w(2)*v(2) + w(3)*v(3))*(1 - c)
    do k = 1, 3
      out(k) = v(k)*c + cross(k)*s + w(k)*along
    end do
  end subroutine

  subroutine project(camera, point, pixel)
    real(8), intent(in) :: camera(11), point(3)
    real(8), intent(out) :: pixel(2)
    real(8) :: offset(3), seen(3), a, b, r2, zoom
    integer :: k
    do k = 1, 3
      offset(k) = point(k) - camera(3 + k)
    end do
    call rotate(camera, offset, seen)
    a = seen(1)/(seen(3) + 4)
    b = seen(2)/(seen(3) + 4)
    r2 = a*a + b*b
    zoom = camera(7)*(1 + camera(10)*r2 + camera(11)*r2*r2)
    pixel(1) = a*zoom + camera(8)
    pixel(2) = b*zoom + camera(9)
  end subroutine
end subroutine
