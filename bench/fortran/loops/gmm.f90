! Log-likelihood of a Gaussian mixture. n = points, components, dimensions.
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(3)
  real(8), intent(in) :: p(*), x(*)
  real(8), intent(out) :: y
  call likelihood(n(1), n(2), n(3), p, x, x(n(2) + 1), x(n(2)*(1 + n(3)) + 1), y)
end subroutine

subroutine likelihood(points, parts, d, p, weight, mean, factor, y)
  implicit none
  integer, intent(in) :: points, parts, d
  real(8), intent(in) :: p(d, points), weight(parts), mean(d, parts), factor(d*(d + 1)/2, parts)
  real(8), intent(out) :: y
  real(8) :: diagonal(d, parts), log_det(parts), score(parts), centred(d), scaled(d), total, norm
  real(8), external :: log_sum_exp
  integer :: i, j, k
  do k = 1, parts
    log_det(k) = 0
    do j = 1, d
      log_det(k) = log_det(k) + factor(j, k)
      diagonal(j, k) = exp(factor(j, k))
    end do
  end do
  total = 0
  do i = 1, points
    do k = 1, parts
      do j = 1, d
        centred(j) = p(j, i) - mean(j, k)
      end do
      call apply_factor(d, diagonal(1, k), factor(d + 1, k), centred, scaled)
      norm = 0
      do j = 1, d
        norm = norm + scaled(j)**2
      end do
      score(k) = weight(k) + log_det(k) - 0.5d0*norm
    end do
    total = total + log_sum_exp(parts, score)
  end do
  y = total - points*log_sum_exp(parts, weight)
end subroutine

subroutine apply_factor(d, diagonal, lower, v, out)
  implicit none
  integer, intent(in) :: d
  real(8), intent(in) :: diagonal(d), lower(*), v(d)
  real(8), intent(out) :: out(d)
  integer :: row, col, at
  do row = 1, d
    out(row) = diagonal(row)*v(row)
  end do
  at = 0
  do col = 1, d
    do row = col + 1, d
      at = at + 1
      out(row) = out(row) + lower(at)*v(col)
    end do
  end do
end subroutine

real(8) function log_sum_exp(n, v)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: v(n)
  real(8) :: top, total
  integer :: i
  top = v(1)
  do i = 2, n
    if (v(i) > top) top = v(i)
  end do
  total = 0
  do i = 1, n
    total = total + exp(v(i) - top)
  end do
  log_sum_exp = log(total) + top
end function
