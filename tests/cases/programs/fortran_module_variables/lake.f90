module lake
  use units
  implicit none
  real(8), allocatable :: level(:)
  real(8) :: rate
  real(8), private :: area = 0
  integer :: steps = 0
contains
  subroutine set_up(n, surface)
    integer, intent(in) :: n
    real(8), intent(in) :: surface
    allocate (level(n))
    area = surface
  end subroutine

  subroutine evaporate()
    level = level - day*rate*level**2/area
    steps = steps + 1
  end subroutine
end module
