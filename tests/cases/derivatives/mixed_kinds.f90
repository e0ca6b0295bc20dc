! Generics resolved by kind, and conversions among three precisions; tolerance: 1e-3
module kinds_and_means
  implicit none
  integer, parameter :: sp = kind(1.0), dp = selected_real_kind(p=15), ep = selected_real_kind(18)
  integer, parameter :: i1 = selected_int_kind(2), i8 = selected_int_kind(18)
  interface mean
    module procedure mean_sp, mean_dp
  end interface
contains
  real(sp) function mean_sp(v)
    real(sp), intent(in) :: v(:)
    mean_sp = sqrt(sum(v*v)/size(v))
  end function
  real(dp) function mean_dp(v)
    real(dp), intent(in) :: v(:)
    real(ep) :: total
    integer(i8) :: k
    total = 0
    do k = 1, size(v, kind=i8)
      total = total + log(real(v(k), ep))
    end do
    mean_dp = real(exp(total/size(v)), dp)
  end function
end module

subroutine top(x, y)
  use kinds_and_means
  implicit none
  real(dp), intent(in) :: x(8)
  real(dp), intent(out) :: y(4)
  real(sp) :: stored(8)
  integer(i1) :: flags(4)
  flags = int([1, 2, 4, 6], i1)
  stored = real(x + 0.5, kind(stored))
  y = [real(dp) :: mean(stored), mean(x + 1), mean(stored(:4)*x(5:)), mean(0.5*stored(2:3))]
  where (btest(flags, 1)) y = y*stored(ishft(flags, -1))/iand(flags, 6_i1)
end subroutine
