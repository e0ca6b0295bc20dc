! Optional arguments that are passed on while absent, packed, unallocated, null, or taken by VALUE.
module weighting
  implicit none
contains
  function flat(n, v, w, shift) result(s)
    integer, intent(in) :: n
    real(8), intent(in) :: v(n)
    real(8), intent(inout), optional :: w(n)
    real(8), value, optional :: shift
    real(8) :: s
    s = sum(v**2)
    if (present(w)) then
      w = w*v
      s = s*w(n)
    end if
    if (present(shift)) then
      shift = shift**2
      s = s + shift
    end if
  end function flat

  function shaped(v, w, shift) result(s)
    real(8), intent(in) :: v(:)
    real(8), intent(inout), optional :: w(0:)
    real(8), intent(in), optional :: shift
    real(8) :: s
    s = flat(size(v), v, w)
    if (present(w)) s = s + w(0)
    if (present(shift)) s = s*flat(1, v, shift=shift)
  end function shaped

  elemental function scaled(a, by)
    real(8), intent(in) :: a
    real(8), intent(in), optional :: by
    real(8) :: scaled
    scaled = sin(a)
    if (present(by)) scaled = scaled*by
  end function scaled

  function total(v, by)
    real(8), intent(in) :: v(:)
    real(8), intent(in), optional :: by(:)
    real(8) :: total
    total = sum(scaled(v, by))
  end function total
end module weighting

subroutine top(x, y)
  use weighting
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: w(6)
  real(8), allocatable :: later(:)
  real(8), pointer :: nothing
  nullify (nothing)
  w = x(3:8)
  y(1) = shaped(x(1:3)) + shaped(x(1:3), w(1:6:2), x(8))
  y(2) = shaped(x(2:3), later, nothing)*w(3)
  later = x(5:6)
  y(3) = shaped(x(2:3), later)
  y(4) = total(x(1:2), later) + total(x(7:8))
end subroutine top
