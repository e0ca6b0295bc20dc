! Polymorphic arrays from SOURCE= and MOLD=, with elemental bindings and parent parts.
! also with repeated sweeps
module polymorphic_arrays_types
  implicit none
  type base
    real(8) :: u = 1
  contains
    procedure :: f => fb
  end type
  type, extends(base) :: ext
    real(8) :: w = 2
  contains
    procedure :: f => fe
  end type
contains
  elemental real(8) function fb(s)
    class(base), intent(in) :: s
    fb = s%u**2
  end function
  elemental real(8) function fe(s)
    class(ext), intent(in) :: s
    fe = s%u*sin(s%w)
  end function
  real(8) function tot(v)
    real(8), intent(in) :: v(:)
    tot = product(v)
  end function
  real(8) function viaclass(v)
    class(base), intent(in) :: v(:)
    viaclass = v(size(v))%f()
  end function
  real(8) function viatype(v)
    type(base), intent(in) :: v(2)
    viatype = v(1)%u*v(2)%u
  end function
end module
subroutine top(x, y)
  use polymorphic_arrays_types
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  class(base), allocatable :: a(:), b(:)
  type(ext) :: e(2)
  integer :: i
  e%u = x(1:2)
  e%w = x(3:4)
  allocate (a, source=e)
  a%u = a%u*x(5)
  allocate (b(2), mold=a)
  b%u = x(6:7)
  select type (b)
  type is (ext)
    b%w = b%u*x(8)
    b(1) = e(2)
  end select
  do i = 1, 2
    y(i) = a(i)%f()
  end do
  y(3:4) = b%f()
  y(4) = y(4) + tot(a%u) + viaclass(b) + viatype(e%base)
end subroutine
