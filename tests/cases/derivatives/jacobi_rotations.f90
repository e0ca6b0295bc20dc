! Jacobi rotations on rows and columns picked by vector subscripts, then a sort; also in the other language.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: a(4, 4), turn(2, 2), angle
  integer :: sweep, p, q
  a = 0.2d0*spread(x(5:8), 1, 4)*spread(x(5:8), 2, 4)
  do p = 1, 4
    a(p, p) = a(p, p) + x(p) + 3*mod(3*p, 4)
  end do
  do sweep = 1, 2
    do p = 1, 3
      do q = p + 1, 4
        angle = atan(2*a(p, q)/(a(q, q) - a(p, p)))/2
        turn = reshape([cos(angle), -sin(angle), sin(angle), cos(angle)], [2, 2])
        a(:, [p, q]) = matmul(a(:, [p, q]), turn)
        a([p, q], :) = matmul(transpose(turn), a([p, q], :))
      end do
    end do
  end do
  y = [(a(p, p), p=1, 4)]
  do p = 1, 3
    q = p - 1 + minloc(y(p:), 1)
    if (q /= p) y([p, q]) = y([q, p])
  end do
end subroutine
