! Log-likelihood of a Gaussian mixture. n = points, components, dimensions.
module mixture
  implicit none
contains
  pure real(8) function log_sum_exp(v)
    real(8), intent(in) :: v(:)
    real(8) :: top
    top = maxval(v)
    log_sum_exp = log(sum(exp(v - top))) + top
  end function

  pure function factor_times(diagonal, lower, v) result(out)
    real(8), intent(in) :: diagonal(:), lower(:), v(:)
    real(8) :: out(size(v))
    integer :: col, at
    out = diagonal*v
    at = 0
    do col = 1, size(v)
      out(col + 1:) = out(col + 1:) + lower(at + 1:at + size(v) - col)*v(col)
      at = at + size(v) - col
    end do
  end function

  pure real(8) function likelihood(points, parts, d, p, weight, mean, factor)
    integer, intent(in) :: points, parts, d
    real(8), intent(in) :: p(d, points), weight(parts), mean(d, parts), factor(d*(d + 1)/2, parts)
    real(8) :: diagonal(d, parts), log_det(parts), score(parts)
    integer :: i, k
    log_det = sum(factor(:d, :), dim=1)
    diagonal = exp(factor(:d, :))
    likelihood = -points*log_sum_exp(weight)
    do i = 1, points
      do k = 1, parts
        score(k) = weight(k) + log_det(k) &
                   - 0.5d0*sum(factor_times(diagonal(:, k), factor(d + 1:, k), p(:, i) - mean(:, k))**2)
      end do
      likelihood = likelihood + log_sum_exp(score)
    end do
  end function
end module

subroutine kernel(n, p, x, y)
  use mixture
  implicit none
  integer, intent(in) :: n(3)
  real(8), intent(in) :: p(*), x(*)
  real(8), intent(out) :: y
  y = likelihood(n(1), n(2), n(3), p, x, x(n(2) + 1), x(n(2)*(1 + n(3)) + 1))
end subroutine
