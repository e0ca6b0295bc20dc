! Own tangents: linear, named by a directive, in a module, and by basis. also in many directions
module solvers
  implicit none
contains
  subroutine cube_root(a, r)
    double precision, intent(in) :: a
    double precision, intent(out) :: r
    integer :: i
    r = 1
    do i = 1, 60
      r = (2*r + a/r**2)/3
    end do
  end subroutine cube_root

  subroutine cube_root_d(a, ad, r, rd)
    double precision, intent(in) :: a, ad
    double precision, intent(out) :: r, rd
    call cube_root(a, r)
    rd = ad/(3*r**2)
  end subroutine cube_root_d

  subroutine smooth(u)
    double precision, intent(inout) :: u(:)
    u = u*sum(u)
  end subroutine smooth

  subroutine smooth_d(u, ud)
    double precision, intent(inout) :: u(:), ud(:)
    ud = ud*sum(u) + u*sum(ud)
    call smooth(u)
  end subroutine smooth_d
end module solvers

! Its own source has no derivative: the value passes through bits.
double precision function twice(a)
  implicit none
  double precision, intent(in) :: a
  twice = 2*transfer(transfer(a, 1_8), a)
end function twice

!$AD TANGENT twice doubling
double precision function doubling(a, ad, value)
  implicit none
  double precision, intent(in) :: a, ad
  double precision, intent(out) :: value
  double precision, external :: twice
  value = twice(a)
  doubling = 2*ad
end function doubling

subroutine products(n, u, v)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: u(n + 1)
  double precision, intent(out) :: v(n)
  v = u(:n)*u(2:)
end subroutine products

! The test of a derivative hides that this is linear.
subroutine products_d(n, u, ud, v, vd)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: u(n + 1), ud(n + 1)
  double precision, intent(out) :: v(n), vd(n)
  call products(n, u, v)
  vd = 0
  if (any(ud /= 0)) vd = ud(:n)*u(2:) + u(:n)*ud(2:)
end subroutine products_d

subroutine top(x, y)
  use solvers
  implicit none
  double precision, intent(in) :: x(8)
  double precision, intent(out) :: y(4)
  double precision, external :: twice
  double precision :: root
  call products(4, x, y)
  call smooth(y(2:4))
  call cube_root(x(6)*y(2), root)
  y(1) = y(1) + root*twice(x(7) + x(8))
end subroutine top
