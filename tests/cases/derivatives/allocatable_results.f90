! Allocatable results and scalars, MOLD and STAT, bounds kept by assignment, and a ragged array that grows.
module ragged
  implicit none
  type row
    real(8), allocatable :: v(:)
  end type
contains
  function above(v, level) result(kept)
    real(8), intent(in) :: v(:), level
    real(8), allocatable :: kept(:)
    integer :: i
    allocate (kept(0))
    do i = 1, size(v)
      if (v(i) > level) kept = [kept, v(i)*(v(i) - level)]
    end do
  end function

  subroutine append(rows, v)
    type(row), allocatable, intent(inout) :: rows(:)
    real(8), intent(in) :: v(:)
    type(row), allocatable :: longer(:)
    integer :: n
    n = 0
    if (allocated(rows)) n = size(rows)
    allocate (longer(n + 1))
    if (n > 0) longer(:n) = rows
    longer(n + 1) = row(v)
    call move_alloc(from=longer, to=rows)
  end subroutine
end module

subroutine top(x, y)
  use ragged
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(row), allocatable :: rows(:)
  real(8), allocatable :: level, a(:), b(:), c(:)
  integer :: i, status
  level = x(1)/2
  do i = 1, 4
    call append(rows, above(x(i:), level))
    level = level + 0.1d0*x(i + 4)
  end do
  allocate (a(-1:2), source=x(2), stat=status)
  if (status /= 0) stop 1
  allocate (b, mold=a)
  do i = 1, 4
    b(i - 2) = sum(rows(i)%v**2)*a(i - 2)
  end do
  c = b
  y = c*c(lbound(c, 1))/10 + level
end subroutine
