! Coupled 2-D Burgers equations, explicit upwind scheme. n = grid side, time steps (even).
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(2)
  real(8), intent(in) :: p(*), x(n(1), n(1), *)
  real(8), intent(out) :: y
  real(8), allocatable, dimension(:, :) :: u1, v1, u2, v2
  real(8) :: total
  integer :: side, i, j, t
  side = n(1)
  allocate (u1(side, side), v1(side, side), u2(side, side), v2(side, side))
  do j = 1, side
    do i = 1, side
      u1(i, j) = (i + j - 2)/(side - 1d0) + 0.001d0*x(i, j, 1)
      v1(i, j) = (i - j)/(side - 1d0) + 0.001d0*x(i, j, 2)
      u2(i, j) = u1(i, j)
      v2(i, j) = v1(i, j)
    end do
  end do
  do t = 1, n(2), 2
    call advance(side, u1, v1, u1, u2)
    call advance(side, u1, v1, v1, v2)
    call advance(side, u2, v2, u2, u1)
    call advance(side, u2, v2, v2, v1)
  end do
  total = 0
  do j = 1, side
    do i = 1, side
      total = total + u1(i, j)**2 + v1(i, j)**2
    end do
  end do
  y = sqrt(total)
end subroutine

subroutine advance(side, u, v, w, next)
  implicit none
  integer, intent(in) :: side
  real(8), dimension(side, side), intent(in) :: u, v, w
  real(8), intent(inout) :: next(side, side)
  real(8), parameter :: carry = 0.06d0, diffusion = 0.036d0
  real(8) :: along_x, along_y, laplacian
  integer :: i, j
  do j = 2, side - 1
    do i = 2, side - 1
      if (u(i, j) >= 0) then
        along_x = u(i, j)*(w(i, j) - w(i - 1, j))
      else
        along_x = u(i, j)*(w(i + 1, j) - w(i, j))
      end if
      if (v(i, j) >= 0) then
        along_y = v(i, j)*(w(i, j) - w(i, j - 1))
      else
        along_y = v(i, j)*(w(i, j + 1) - w(i, j))
      end if
      laplacian = w(i - 1, j) + w(i + 1, j) + w(i, j - 1) + w(i, j + 1) - 4*w(i, j)
      next(i, j) = w(i, j) - carry*(along_x + along_y) + diffusion*laplacian
    end do
  end do
end subroutine
