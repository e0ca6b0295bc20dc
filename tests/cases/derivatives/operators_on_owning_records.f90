! Operators whose results own allocatables, assigned to their own operands and to arrays.
module operators_on_owning_records_types
  implicit none
  type field
    real(8), allocatable :: v(:)
  end type
  interface operator(+)
    module procedure add
  end interface
  interface operator(*)
    module procedure mul
  end interface
contains
  function add(a, b) result(r)
    type(field), intent(in) :: a, b
    type(field) :: r
    r%v = a%v + b%v
  end function
  function mul(a, b) result(r)
    type(field), intent(in) :: a, b
    type(field) :: r
    allocate (r%v, mold=a%v)
    r%v(:) = a%v*b%v
  end function
end module
subroutine top(x, y)
  use operators_on_owning_records_types
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(field) :: a, b, c(2)
  integer :: i
  a = field(x(1:4))
  b = field(x(5:8))
  do i = 1, 3
    a = a*b + a
    a%v = a%v/3
  end do
  c = a
  c(2) = c(1)*b
  c = c(2:1:-1)
  y = c(1)%v + sin(c(2)%v)
end subroutine
