subroutine drag(speed, force, area, power)
  implicit none
  real(8), intent(in) :: speed(:)
  real(8), intent(out) :: force
  real(8), intent(in), optional :: area(:)
  real(8), intent(out), optional :: power
  force = sum(speed**2)
  if (present(area)) force = sum(area*speed**2)
  if (present(power)) power = force*speed(1)
end subroutine
