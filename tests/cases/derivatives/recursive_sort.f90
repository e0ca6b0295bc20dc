! Quicksort and a merge on sections, with a comparison passed in, and a SAVEd depth.
module sorting
  implicit none
contains
  recursive subroutine quicksort(a, before)
    real(8), intent(inout) :: a(:)
    interface
      pure logical function before(p, q)
        real(8), intent(in) :: p, q
      end function
    end interface
    real(8) :: pivot
    integer, save :: depth = 0
    integer :: i, n
    if (size(a) < 2) return
    depth = depth + 1
    pivot = a(1)
    n = count([(before(a(i), pivot), i=2, size(a))])
    a = [pack(a(2:), [(before(a(i), pivot), i=2, size(a))]), pivot*depth, &
         pack(a(2:), [(.not. before(a(i), pivot), i=2, size(a))])]
    call quicksort(a(:n), before)
    call quicksort(a(n + 2:), before)
    depth = depth - 1
  end subroutine
  pure logical function smaller(p, q)
    real(8), intent(in) :: p, q
    smaller = p < q
  end function
end module

subroutine top(x, y)
  use sorting
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: v(8)
  v = x**2
  call quicksort(v, smaller)
  y = v(:4)*sin(v(5:))
end subroutine
