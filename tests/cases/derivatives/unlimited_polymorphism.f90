! A CLASS(*) dummy takes reals, integers and records; a polymorphic array has elements longer than its declared type.
! also with repeated sweeps
module parameters
  implicit none
  type point
    real(8) :: at
  end type
  type, extends(point) :: weighted
    real(8) :: weight
  end type
contains
  real(8) function magnitude(item)
    class(*), intent(in) :: item
    select type (item)
    type is (real(8))
      magnitude = item**2
    type is (integer)
      magnitude = item
    class is (point)
      magnitude = sin(item%at)
    class default
      magnitude = 0
    end select
  end function
  subroutine chain(points)
    class(point), intent(inout) :: points(:)
    integer :: i
    do i = 2, size(points)
      points(i)%at = points(i)%at*points(i - 1)%at
    end do
  end subroutine
end module

subroutine top(x, y)
  use parameters
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), allocatable :: anything
  type(weighted) :: cloud(3)
  cloud%at = x(1:3)
  cloud%weight = x(4:6)
  call chain(cloud)
  allocate (anything, source=x(7)*x(8))
  y(1) = magnitude(anything)*magnitude(3)
  y(2) = magnitude(cloud(3))*magnitude(x(1))
  y(3:4) = cloud(2:)%at*cloud(:2)%weight
end subroutine
