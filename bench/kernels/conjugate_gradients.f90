! Conjugate gradients on a sparse normal matrix. n = rows, entries a row, steps. p = places them; x = entries.
! sizes: 3200 3200 400 8 8
! sizes: 640000 640000 80000 8 8
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(3)
  real(8), intent(in) :: p(n(2), n(1)), x(n(2), n(1))
  real(8), intent(out) :: y
  integer, allocatable :: column(:, :)
  real(8), allocatable, dimension(:) :: solution, residual, direction, image
  real(8) :: rho, last, alpha
  integer :: i, t
  allocate(column(n(2), n(1)), solution(n(1)), residual(n(1)), direction(n(1)), image(n(1)))
  do i = 1, n(1)
    column(:, i) = mod(i + int(100*p(:, i)), n(1)) + 1
  end do
  solution = 0
  residual = 1
  direction = residual
  rho = dot_product(residual, residual)
  do t = 1, n(3)
    call apply(direction, image)
    alpha = rho/dot_product(direction, image)
    solution = solution + alpha*direction
    residual = residual - alpha*image
    last = rho
    rho = dot_product(residual, residual)
    direction = residual + rho/last*direction
  end do
  y = sum(solution)
contains
  subroutine apply(v, out)
    real(8), intent(in) :: v(:)
    real(8), intent(out) :: out(:)
    real(8) :: row
    integer :: i, k
    out = v
    do i = 1, n(1)
      row = 0
      do k = 1, n(2)
        row = row + x(k, i)*v(column(k, i))
      end do
      do k = 1, n(2)
        out(column(k, i)) = out(column(k, i)) + x(k, i)*row
      end do
    end do
  end subroutine
end subroutine
