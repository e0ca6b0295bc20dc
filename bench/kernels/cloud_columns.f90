! Condensation and sunlight down columns of air. n = levels, columns. p = humidity; x = temperature.
! sizes: 600 600 30 20
! sizes: 480000 480000 60 8000
subroutine kernel(n, p, x, y)
  implicit none
  integer, intent(in) :: n(2)
  real(8), intent(in) :: p(n(1), n(2)), x(n(1), n(2))
  real(8), intent(out) :: y
  real(8) :: water(n(1))
  integer :: j
  y = 0
  do j = 1, n(2)
    call condense(x(:, j), p(:, j), water)
    y = y + heating(water)**2
  end do
contains
  subroutine condense(anomaly, humidity, water)
    real(8), intent(in) :: anomaly(:), humidity(:)
    real(8), intent(out) :: water(:)
    real(8) :: celsius, saturation
    integer :: k
    do k = 1, size(water)
      celsius = 30*anomaly(k)
      if (celsius > 0) then
        saturation = 0.4d0*exp(17.27d0*celsius/(celsius + 237.3d0))
      else
        saturation = 0.4d0*exp(21.87d0*celsius/(celsius + 265.5d0))
      end if
      water(k) = max(humidity(k) - saturation, 0d0)
    end do
  end subroutine

  real(8) function heating(water)
    real(8), intent(in) :: water(:)
    real(8) :: beam, depth, passed
    integer :: k
    beam = 1
    heating = 0
    do k = 1, size(water)
      depth = 0.01d0
      if (water(k) > 0) depth = depth + 0.2d0*water(k)**0.67d0
      passed = beam*exp(-depth)
      heating = heating + (beam - passed)*sqrt(real(k, 8))
      beam = passed
    end do
  end function
end subroutine
