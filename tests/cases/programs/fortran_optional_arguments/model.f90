module aero
  implicit none
contains
  subroutine drag(speed, force, area, power)
    real(8), intent(in) :: speed
    real(8), intent(out) :: force
    real(8), intent(in), optional :: area
    real(8), intent(out), optional :: power
    force = speed**2
    if (present(area)) force = force*area
    if (present(power)) power = force*speed
  end subroutine
end module
