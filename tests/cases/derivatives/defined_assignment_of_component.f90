! Intrinsic assignment of a record calls a component's bound assignment; a list links by allocatable components.
module history
  implicit none
  type sample
    real(8) :: v = 1
  contains
    procedure :: blend
    generic :: assignment(=) => blend
  end type
  type probe
    type(sample) :: s
    real(8) :: time
  end type
  type link
    real(8) :: v
    type(link), allocatable :: next
  end type
contains
  elemental subroutine blend(to, from)
    class(sample), intent(inout) :: to
    type(sample), intent(in) :: from
    to%v = sqrt(to%v*from%v)
  end subroutine
  subroutine push(stack, v)
    type(link), allocatable, intent(inout) :: stack
    real(8), intent(in) :: v
    type(link), allocatable :: fresh
    allocate (fresh)
    fresh%v = v
    if (allocated(stack)) fresh%v = v*sin(stack%v)
    call move_alloc(stack, fresh%next)
    call move_alloc(fresh, stack)
  end subroutine
end module

subroutine top(x, y)
  use history
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(probe) :: a, b
  type(link), allocatable :: stack
  integer :: i
  do i = 1, 4
    a%s%v = x(i)
    a%time = x(i + 4)
    b = a
    call push(stack, b%s%v*b%time)
  end do
  y = [stack%v, stack%next%v, stack%next%next%v, b%s%v]
end subroutine
