! An impure elemental routine runs in element order, on arrays of records and on module state.
module cascade
  implicit none
  type reservoir
    real(8) :: volume, area
    logical :: full = .false.
  end type
  real(8) :: spill
contains
  impure elemental subroutine route(r, rain)
    type(reservoir), intent(inout) :: r
    real(8), intent(in) :: rain
    r%volume = r%volume + rain*r%area + spill
    r%full = r%volume > 2
    spill = merge(0.5d0, 0.1d0, r%full)*r%volume**1.2d0
    r%volume = r%volume - 0.5d0*spill
  end subroutine

  elemental function depth(r)
    type(reservoir), intent(in) :: r
    real(8) :: depth
    depth = r%volume/r%area
  end function
end module

subroutine top(x, y)
  use cascade
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(reservoir) :: lakes(2, 2)
  lakes%volume = reshape(x(1:4), [2, 2])
  lakes%area = 1 + x(5)
  spill = 0
  call route(lakes, x(6))
  call route(lakes(2, :), x(7:8))
  y = [depth(lakes)]*(1 + count(lakes%full))/4
end subroutine
