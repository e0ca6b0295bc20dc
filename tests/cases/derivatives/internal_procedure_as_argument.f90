! Internal procedures that are passed as arguments, and that use arrays whose bounds have since changed.
module quadrature
  implicit none
  abstract interface
    function integrand(t)
      real(8), intent(in) :: t
      real(8) :: integrand
    end function integrand
  end interface
contains
  function midpoint(f, n) result(s)
    procedure(integrand) :: f
    integer, intent(in) :: n
    real(8) :: s
    integer :: i
    s = 0
    do i = 1, n
      s = s + f((i - 0.5d0)/n)/n
    end do
  end function midpoint

  subroutine moments(n, c, rate, m)
    integer, intent(inout) :: n
    real(8), intent(in) :: c(n, 2), rate
    real(8), intent(out) :: m(2)
    real(8) :: carried
    integer :: k
    n = 1
    carried = rate
    do k = 1, 2
      m(k) = midpoint(weighted, 3)
    end do
    m(1) = m(1)*carried + last()
  contains
    function weighted(t)
      real(8), intent(in) :: t
      real(8) :: weighted
      carried = sin(carried) + t
      weighted = t**k*exp(-rate*t)*c(2, k)*last()
    end function weighted

    real(8) function last()
      last = c(size(c, 1), 2)*c(n, 2)
    end function last
  end subroutine moments
end module quadrature

subroutine top(x, y)
  use quadrature
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  integer :: n
  n = 3
  call moments(n, x, x(7), y(1:2))
  n = 2
  call moments(n, x(4:), x(8)*y(1), y(3:4))
end subroutine top
