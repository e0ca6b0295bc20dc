! Coupled 2-D Burgers equations, explicit upwind scheme. n = grid side, time steps (even).
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(2)
  real(8), intent(in) :: p(*), x(n(1), n(1), *)
  real(8), intent(out) :: y
  real(8), allocatable, dimension(:, :) :: u1, v1, u2, v2
  real(8) :: place(n(1))
  integer :: side, i, t
  side = n(1)
  place = [(i, i=0, side - 1)]
  u1 = (spread(place, 2, side) + spread(place, 1, side))/(side - 1) + 0.001d0*x(:, :, 1)
  v1 = (spread(place, 2, side) - spread(place, 1, side))/(side - 1) + 0.001d0*x(:, :, 2)
  u2 = u1
  v2 = v1
  do t = 1, n(2), 2
    call advance(u1, v1, u1, u2)
    call advance(u1, v1, v1, v2)
    call advance(u2, v2, u2, u1)
    call advance(u2, v2, v2, v1)
  end do
  y = sqrt(sum(u1**2 + v1**2))
contains
  subroutine advance(u, v, w, next)
    real(8), dimension(:, :), intent(in) :: u, v, w
    real(8), intent(inout) :: next(:, :)
    real(8), parameter :: carry = 0.06d0, diffusion = 0.036d0
    integer :: m
    m = size(w, 1) - 1
    associate (here => w(2:m, 2:m), west => w(:m - 1, 2:m), east => w(3:, 2:m), south => w(2:m, :m - 1), &
               north => w(2:m, 3:), uc => u(2:m, 2:m), vc => v(2:m, 2:m))
      next(2:m, 2:m) = here + diffusion*(west + east + south + north - 4*here) &
                       - carry*(uc*merge(here - west, east - here, uc >= 0) + vc*merge(here - south, north - here, vc >= 0))
    end associate
  end subroutine
end subroutine
