! Submodules keep variables, a type and passive procedures that nothing outside them can name.
! also in the other language
module m
  implicit none
  interface
    module subroutine run(x, y)
      real(8), intent(in) :: x(:)
      real(8), intent(out) :: y(:)
    end subroutine
    module real(8) function passive(k)
      integer, intent(in) :: k
    end function
  end interface
end module
submodule (m) s1
  implicit none
  type pair
    real(8) :: u
    integer :: n
  end type
  real(8) :: acc
  type(pair) :: held
  integer :: calls
  real(8), parameter :: w(3) = [1d0, 2d0, 3d0]
contains
  subroutine add(v)
    real(8), intent(in) :: v
    acc = acc*v + 1
    held%u = acc
  end subroutine
  subroutine tick
    calls = calls + 1
  end subroutine
  module procedure passive
    passive = w(mod(k, 3) + 1)
  end procedure
end submodule
submodule (m:s1) s2
contains
  module subroutine run(x, y)
    real(8), intent(in) :: x(:)
    real(8), intent(out) :: y(:)
    type(pair) :: p
    integer :: i
    acc = x(8); calls = 0
    do i = 1, 4
      call add(x(i))
      call tick
      p = pair(held%u, i)
      y(i) = p%u*calls*passive(i)*w(mod(i,3)+1)
    end do
  end subroutine
end submodule
subroutine top(x, y)
  use m
  real(8) x(8), y(4)
  call run(x, y)
  y = y*passive(2)
end
