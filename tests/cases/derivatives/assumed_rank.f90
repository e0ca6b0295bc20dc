! Fortran 2018: an assumed-rank argument with SELECT RANK, and IMPLICIT NONE with a list.
module any_rank
  implicit none (type, external)
contains
  subroutine soften(a, by)
    real(8), intent(inout) :: a(..)
    real(8), intent(in) :: by
    select rank (a)
    rank (0)
      a = a/(1 + by*a)
    rank (1)
      a = a/(1 + by*sum(a))
    rank (2)
      a(1, :) = a(1, :)*a(2, :)*by/size(a)
    rank default
      error stop
    end select
  end subroutine
end module

subroutine top(x, y)
  use any_rank
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: m(2, 2)
  m = reshape(x(1:4), [2, 2])
  call soften(m, x(5))
  call soften(m(2, :), x(6))
  call soften(m(1, 2), x(7)*x(8))
  y = pack(m, .true.)
end subroutine
