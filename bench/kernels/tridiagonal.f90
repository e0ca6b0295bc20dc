! Implicit diffusion in columns, by the Thomas algorithm. n = levels, columns. p = fields; x = diffusivities.
! sizes: 640 640 32 20
! sizes: 320000 320000 64 5000
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(2)
  real(8), intent(in) :: p(n(1), n(2)), x(n(1), n(2))
  real(8), intent(out) :: y
  real(8) :: upper(n(1)), u(n(1)), pivot
  integer :: k, column
  y = 0
  do column = 1, n(2)
    pivot = 1 + x(1, column)
    upper(1) = -x(1, column)/pivot
    u(1) = p(1, column)/pivot
    do k = 2, n(1)
      pivot = 1 + x(k - 1, column) + x(k, column) + x(k - 1, column)*upper(k - 1)
      upper(k) = -x(k, column)/pivot
      u(k) = (p(k, column) + x(k - 1, column)*u(k - 1))/pivot
    end do
    do k = n(1) - 1, 1, -1
      u(k) = u(k) - upper(k)*u(k + 1)
    end do
    y = y + sum(u**2)
  end do
end subroutine
