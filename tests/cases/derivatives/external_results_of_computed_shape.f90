! External functions whose results have shapes that take a call to work out, and a FORALL that asks for the
! bounds of what it stores in.
function positives(a)
  real(8), intent(in) :: a(:)
  real(8) :: positives(count(a > 0))
  positives = pack(a*a, a > 0)
end function

subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  interface
    function positives(a)
      real(8), intent(in) :: a(:)
      real(8) :: positives(count(a > 0))
    end function
  end interface
  real(8), allocatable :: row(:)
  integer :: i
  allocate (row, source=x(1:4))
  forall (i=1:3) row(lbound(row, 1) + i) = row(i)*x(i + 4)
  y = row*sum(positives(x - 1))*sum(positives([2d0, -1d0]))
end subroutine
