! Saved variables, one of them of a local type, are shared with an internal procedure.
module pm
  implicit none
  real(8) :: table(4) = [1,2,3,4]
  integer :: idx(4) = [4,3,2,1]
  character(8) :: name = 'abc'
  real(8) :: work(4,2)
contains
  subroutine twist(x)
    real(8) :: x(4)
    type loc
      real(8) :: v(2)
      integer :: k
    end type
    type(loc), save :: keep
    real(8), allocatable, save :: buf(:)
    if (.not. allocated(buf)) allocate(buf(4))
    buf = x
    keep = loc(x(1:2), 2)
    call inner(keep)
    x = buf*keep%v(keep%k)*table(idx)
  contains
    subroutine inner(l)
      type(loc) :: l
      l%v = sin(l%v)*buf(3)
    end subroutine
  end subroutine
end module
subroutine ext(n, a, b)
  real(8) a(n), b(n), s
  save s
  s = a(1)
  do i = 1, n
    b(i) = b(i)*a(i) + s
    a(i) = cos(a(i))
  end do
end
subroutine top(x, y)
  use pm
  real(8) x(8), y(4)
  y = x(1:4)
  call twist(y)
  work(:,1) = x(5:8)
  work(:,2) = y
  do k = 1, 2
  call ext(4, work(1,k), y)
  call ext(2, work(2,3-k), y)
  end do
  if (name == 'abc') call twist(y)
end
