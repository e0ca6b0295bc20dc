module operators
  implicit none
contains
  function row_norms(a)
    real(8), intent(in) :: a(:, :)
    real(8) :: row_norms(size(a, 1))
    row_norms = sum(a**2, dim=2)
  end function

  subroutine smooth(u, k)
    real(8), intent(inout) :: u(0:)
    real(8), intent(in) :: k
    integer :: i
    do i = 1, ubound(u, 1)
      u(i) = u(i) + k*u(i - 1)**2
    end do
  end subroutine
end module
