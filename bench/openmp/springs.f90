! The energy of springs that join each node to eight others, found through a table.
subroutine kernel(n, x, y)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: x(n)
  real(8), intent(out) :: y(1)
  integer, allocatable :: neighbours(:, :)
  integer :: i, k
  real(8) :: energy, length
  allocate (neighbours(8, n))
  !$omp parallel do private(k)
  do i = 1, n
    do k = 1, 8
      neighbours(k, i) = mod(i + 37*k*k + mod(i, 11), n) + 1
    end do
  end do
  energy = 0
  !$omp parallel do private(k, length) reduction(+:energy)
  do i = 1, n
    do k = 1, 8
      length = sqrt(1 + (x(i) - x(neighbours(k, i)))**2)
      energy = energy + length*log(length)
    end do
  end do
  y(1) = energy
end subroutine
