! A scalar that BLAS takes for an array stays one when a callee's time loop keeps it in the workspace.
! It has a file of its own so that it is not inlined.
subroutine advance(n, u, p, c)
  implicit none
  integer :: n, step
  double precision :: u(n), p, c, s, w(n)
  w = u
  do step = 1, 25
    w = sin(w) + p*w(2)
    s = p
    call dscal(1, w(1), s, 1)
    c = c + s*w(2)
  end do
  u = sin(w) + u
end subroutine advance
