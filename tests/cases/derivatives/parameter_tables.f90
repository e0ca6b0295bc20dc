! Named constants that are arrays and records, from intrinsics and implied loops, size and weigh the work.
module quadrature
  implicit none
  integer, parameter :: dp = selected_real_kind(2*precision(1.0)), n = 3
  integer, private :: k
  real(dp), parameter :: nodes(*) = [-sqrt(0.6_dp), 0.0_dp, sqrt(0.6_dp)], weights(n) = [5, 8, 5]/9.0_dp
  real(dp), parameter :: basis(n, 2) = reshape([(1 - nodes)/2, (1 + nodes)/2], [n, 2])
  real(dp), parameter :: powers(0:size(nodes)) = [(0.5_dp**k, k=0, n)]
  type material
    character(5) :: name
    real(dp) :: modulus, curve(2)
  end type
  type(material), parameter :: catalogue(2) = [material('steel', 2, [1, 2]), material('cork', 0.1_dp, [0.5, 0.25])]
end module

subroutine top(x, y)
  use quadrature
  implicit none
  real(dp), intent(in) :: x(2, 4)
  real(dp), intent(out) :: y(ubound(powers, 1) + 1)
  real(dp) :: u(size(weights))
  type(material) :: m
  integer :: e
  do e = 1, size(x, 2)
    u = matmul(basis, x(:, e))
    m = catalogue(1 + mod(e, 2))
    if (m%name == 'cork') m%modulus = m%modulus*u(1)
    y(e) = powers(e - 1)*m%modulus*sum(weights*u**m%curve(2))*sum(catalogue%modulus)
  end do
end subroutine
