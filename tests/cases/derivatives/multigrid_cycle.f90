! Mutually recursive routines with automatic arrays, on strided sections of them.
module multigrid
  implicit none
contains
  recursive subroutine v_cycle(n, u, f, c)
    integer, intent(in) :: n
    real(8), intent(inout) :: u(0:n)
    real(8), intent(in) :: f(0:n), c
    real(8) :: residual(0:n)
    call smooth
    if (n <= 2) return
    residual = 0
    residual(1:n - 1) = f(1:n - 1) - (2 + c)*u(1:n - 1) + u(:n - 2) + u(2:)
    u = u + correction(residual(::2), c)
    call smooth
  contains
    subroutine smooth
      integer :: colour
      do colour = 1, 2
        u(colour:n - 1:2) = (f(colour:n - 1:2) + u(colour - 1:n - 2:2) + u(colour + 1:n:2))/(2 + c)
      end do
    end subroutine
  end subroutine

  recursive function correction(residual, c) result(fine)
    real(8), intent(in) :: residual(0:), c
    real(8) :: fine(0:2*ubound(residual, 1)), coarse(0:ubound(residual, 1))
    coarse = 0
    call v_cycle(size(coarse) - 1, coarse, 2*residual, 4*c)
    fine(::2) = coarse
    fine(1::2) = (coarse(1:) + coarse(:size(coarse) - 2))/2
  end function
end module

subroutine top(x, y)
  use multigrid
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: u(9)
  u = 0
  call v_cycle(8, u, [0d0, x(1:7), 0d0], x(8))
  y = u(2::2)
end subroutine
