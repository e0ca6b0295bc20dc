module model
  implicit none
  real(8), allocatable :: state(:)
  real(8) :: rate = 0.1d0
contains
  subroutine advance(start)
    real(8), intent(in) :: start(:)
    integer :: step
    state = start
    do step = 1, 20
      state = state + rate*sin(cshift(state, 1)*state)
    end do
  end subroutine

  real(8) function misfit(start)
    real(8), intent(in) :: start(:)
    call advance(start)
    misfit = sum((state - 1)**2)
  end function

  subroutine observe(n, start, seen, work, total)
    integer, intent(in) :: n
    real(8), intent(in) :: start(n)
    real(8), intent(out) :: seen(n), total
    real(8) :: work(*)
    external :: daxpy
    call advance(start)
    call daxpy(n, 2d0, state, 1, work, 1)
    total = sum(work(1:n))
    seen = work(1:n)*total
  end subroutine
end module
