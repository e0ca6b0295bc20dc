! Complex arrays: dot_product conjugates, parts are assigned by designator, and powers mix types.
subroutine top(x, y)
  use, intrinsic :: iso_fortran_env, only: wp => real64
  implicit none
  real(wp), intent(in) :: x(8)
  real(wp), intent(out) :: y(4)
  complex(wp), parameter :: i = (0, 1)
  complex(wp) :: psi(2), h(2, 2), overlap
  integer :: step
  psi = cmplx(x(1:2), x(3:4), wp)
  h = reshape([complex(wp) :: x(5), x(6) + i*x(7), x(6) - i*x(7), -x(8)], [2, 2])
  do step = 1, 2
    psi = psi - 0.2_wp*i*matmul(h, psi)
    psi = psi/sqrt(sum(abs(psi)**2))
  end do
  overlap = dot_product(psi, matmul(conjg(transpose(h)), psi(2:1:-1)))
  overlap%im = overlap%im*psi(1)%re
  psi(2)%re = x(1)
  y(1:2) = aimag(psi*overlap) + real(product(psi))
  y(3) = abs((2 + psi(1))**x(2) + x(3)**psi(2) + (psi(2) + 1)**(-2))
  y(4) = real(tanh(psi(1)/2) + (3 + psi(1))**psi(2), wp)
end subroutine
