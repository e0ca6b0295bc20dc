! Calls as Fortran makes them: with sections, elements as starts, literals, and options in variables.
subroutine model(n, x, y)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: x(n, n + 1)
  double precision, intent(out) :: y(7)
  double precision :: a(n, n), u(n)
  integer :: i
  a = x(:, 1:n)
  u = x(:, n + 1)
  do i = 1, n
    a(i, i) = a(i, i) + 4
  end do
  call march(n, a, u, 'T', y(1))
  call likelihood(n, a, u, y(2))
  call power_method(n, a, u, y(3))
  call relax(n, a, u, y(3))
  call spectrum(n, a, y(4))
  call in_single(n, a, u, y(5))
  call diffuse(n, x, u, y(6))
  call shift_until_positive(n, x, y(7))
end subroutine model

! The first factorisation fails, and what it leaves must not spoil the second.
subroutine shift_until_positive(n, x, last)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: x(n, n)
  double precision, intent(out) :: last
  double precision :: factor(n, n)
  integer :: attempt, i, info
  do attempt = 0, 1
    factor = x
    do i = 1, n
      factor(i, i) = factor(i, i) + merge(9, -1, attempt == 1 .or. i == 1)
    end do
    call dpotrf('U', n, factor, n, info)
    if (info == 0) exit
  end do
  last = attempt*factor(n, n)
end subroutine shift_until_positive

! One factorisation serves every step.
subroutine march(n, a, u, trans, cost)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: a(n, n)
  double precision, intent(inout) :: u(n)
  character, intent(in) :: trans
  double precision, intent(out) :: cost
  double precision :: factors(n, n)
  double precision, external :: ddot
  integer :: pivots(n), info, step
  call dcopy(n*n, a, 1, factors, 1)
  call dgetrf(n, n, factors, n, pivots, info)
  cost = 0
  do step = 1, 3
    call dgetrs(trans, n, 1, factors, n, pivots, u, n, info)
    u = 3*sin(u)
    call daxpy(n, 0.1d0*u(1), a(2, 1), n, u, 1)
    cost = cost + ddot(n, u, 1, u, 1)
    factors = a
    call dgesv(n, 1, factors, n, pivots, u, n, info)
    if (info /= 0) stop 1
  end do
end subroutine march

subroutine likelihood(n, a, u, cost)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: a(n, n), u(n)
  double precision, intent(out) :: cost
  double precision, allocatable :: covariance(:, :), z(:)
  double precision, external :: dnrm2
  integer :: i, info
  allocate (covariance(n, n), z(n))
  call dgemm('No transpose', 'Transpose', n, n, n, 1d0, a, n, a, n, 0d0, covariance, n)
  call dpotrf('Lower', n, covariance, n, info)
  z = u
  call dtrsv('l', 'n', 'n', n, covariance, n, z, 1)
  call dtrsm('L', 'L', 'T', 'N', n, 1, 2d0, covariance, n, z, n)
  cost = dnrm2(n, z, 1)
  do i = 1, n
    cost = cost + log(covariance(i, i))
  end do
end subroutine likelihood

subroutine power_method(n, a, u, largest)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: a(n, n), u(n)
  double precision, intent(out) :: largest
  double precision :: v(n, 2), rows(2, n)
  double precision, external :: dnrm2, ddot
  integer, external :: idamax
  integer :: step
  v(:, 1) = u
  do step = 1, 4
    call dscal(n, 1/dnrm2(n, v, 1), v, 1)
    call dgemv('N', n, n, 1d0, a, n, v(:, 1), 1, 0d0, v(1, 2), 1)
    call dswap(n, v(1, 1), 1, v(1, 2), 1)
  end do
  rows = transpose(v)
  call dscal(n, u(2), rows(2, :), 1)
  largest = v(idamax(n, v, 1), 1) + ddot(n, rows(1, :), 1, rows(2, :), -1)
end subroutine power_method

! Only the library overwrites the unknowns.
subroutine relax(n, a, b, cost)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: a(n, n), b(n)
  double precision, intent(inout) :: cost
  double precision :: u(n), next(n), factors(n, n)
  integer :: step, pivots(n), info
  u = 0
  !$AD FP-LOOP u adj_reduction=1d-26
  do step = 1, 80
    call dcopy(n, b, 1, next, 1)
    call dgemv('N', n, n, 0.6d0, a, n, u, 1, 1d0, next, 1)
    call dcopy(n*n, a, 1, factors, 1)
    call dgesv(n, 1, factors, n, pivots, next, n, info)
    call dcopy(n, next, 1, u, 1)
  end do
  cost = cost + u(1)*u(n)
end subroutine relax

subroutine spectrum(n, a, gap)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: a(n, n)
  double precision, intent(out) :: gap
  double precision :: vectors(n, n), values(n), query(1)
  double precision, allocatable :: work(:)
  integer :: info
  vectors = a
  call dsyev('V', 'U', n, vectors, n, values, query, -1, info)
  allocate (work(int(query(1))))
  call dsyev('V', 'U', n, vectors, n, values, work, size(work), info)
  gap = values(n) - values(1) + vectors(1, n)**2
end subroutine spectrum

subroutine in_single(n, a, u, cost)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: a(n, n), u(n)
  double precision, intent(out) :: cost
  real :: b(n, n), c(n, n), v(n)
  real, external :: sdot
  integer :: pivots(n), info
  b = real(a)
  v = real(u)
  call sgemm('T', 'N', n, n, n, 0.25, b, n, b, n, 0.0, c, n)
  call sgesv(n, 1, c, n, pivots, v, n, info)
  cost = sdot(n, v, 1, b, 1)
end subroutine in_single

subroutine diffuse(n, x, u, total)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: x(n, 3)
  double precision, intent(inout) :: u(n)
  double precision, intent(out) :: total
  double precision :: below(n - 1), middle(n), above(n - 1)
  integer :: step, info
  do step = 1, 3
    below = x(2:, 1)
    middle = 1 + x(:, 2) + u**2
    above = x(2:, 3)
    call dgtsv(n, 1, below, middle, above, u, n, info)
  end do
  total = sum(u)
end subroutine diffuse
