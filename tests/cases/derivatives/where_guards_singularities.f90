! WHERE and MERGE keep logarithms, roots and quotients away from zeros; other functions see whole arrays.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), dimension(2, 4) :: depth, speed
  logical :: wet(2, 4)
  depth = max(reshape(x, [2, 4]) - 0.8d0, 0d0)
  wet = depth > 0
  speed = x(1)
  flooded: where (wet)
    speed = friction(depth)/(depth + 0.5d0) + depth*log(depth + depth**2 + 0.1d0)
    depth = normalised(speed)
  elsewhere flooded
    speed = speed*cshift(speed, 1, 2)
  end where flooded
  y = sum(merge(sqrt(abs(depth)), speed, wet), dim=1)
  where (.not. wet(1, :) .neqv. wet(2, :)) y = y*y(4:1:-1)
contains
  elemental real(8) function friction(h)
    real(8), intent(in) :: h
    friction = (h + 0.1d0)**(2d0/3) + h/h
  end function
  function normalised(a)
    real(8), intent(in) :: a(:, :)
    real(8) :: normalised(size(a, 1), size(a, 2))
    normalised = a/norm2(a)
  end function
end subroutine
