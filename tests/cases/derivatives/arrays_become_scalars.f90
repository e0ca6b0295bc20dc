! Array statements whose loops can be merged, and near misses that must stay apart.
module kernels
  implicit none
contains
  real(8) function series(n, a, c)
    integer, intent(in) :: n
    real(8), intent(in) :: a(n), c(3)
    real(8) :: term(n), total(n) ! explains: the loops over 'term' are merged
    integer :: k
    term = 1
    total = a
    do k = 1, 3
      total = total + c(k)*term
      term = term*sin(a)
    end do
    series = sum(total**2)
  end function

  subroutine table(n, m, a, out)
    integer, intent(in) :: n, m
    real(8), intent(in) :: a(n, m)
    real(8), intent(out) :: out(n, m)
    real(8) :: t(n, m) ! explains: the loops over 't' are merged
    t = exp(-a)
    t = t*a
    out = t*t
  end subroutine

  real(8) function near_misses(n, a)
    integer, intent(in) :: n
    real(8), intent(in) :: a(n)
    real(8) :: shifted(n), scaled(n), late(n), other(n), s, c
    integer :: k
    shifted = a*a
    other(2:n) = shifted(1:n - 1)*shifted(2:n)
    other(1) = 1
    scaled = cos(a)
    s = sum(scaled)
    near_misses = sum(scaled*other/s)
    c = 0.5d0
    late = a
    do k = 1, n
      late = late*c + 1
    end do
    c = a(2)
    near_misses = near_misses + sum(late*late*c)
  end function
end module

subroutine top(x, y)
  use kernels
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: out(8), long(35)
  real(8), allocatable :: shifted(:)
  integer, volatile :: size
  integer :: n, i
  size = 8
  n = size
  long = [(x(mod(i, 8) + 1)/2, i=1, 35)]
  y(1) = series(4*n + 3, long, x)
  call table(n/2, n/4, x, out)
  y(2) = sum(out*x)
  y(3) = near_misses(n, x)
  allocate (shifted(-1:n - 2))
  shifted = x(1:n)**2
  y(4) = sum(shifted(0:)*x(1:n - 1)) + lbound(shifted, 1)
end subroutine
