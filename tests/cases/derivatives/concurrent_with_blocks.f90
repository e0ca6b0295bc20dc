! DO CONCURRENT with a step, CYCLE, BLOCK locals of run-time size, and a named BLOCK that is left early.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: moment(4, 0:2)
  integer :: i, k
  moment = x(8)
  k = 3
  cells: do concurrent (i=1:4, k=0:2:2)
    if (i + k == 5) cycle cells
    block
      real(8) :: weights(i + 1)
      weights = x(i:2*i)**(k + 1)
      moment(i, k) = sum(weights*x(:i + 1))/sum(weights)
    end block
  end do cells
  do i = 1, 4
    search: block
      real(8), allocatable :: row(:)
      integer :: j
      row = moment(i, :)*x(k)
      do j = 1, size(row)
        y(i) = row(j)**2
        if (row(j) > 1) exit search
      end do
      y(i) = product(row)
    end block search
  end do
end subroutine
