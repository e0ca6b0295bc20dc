module terrain
  implicit none
  type point
    real(8) :: x, y
  end type
  type grid
    character(8) :: name
    integer :: n
    real(8), allocatable :: height(:)
    real(8), allocatable :: weight(:)
    type(point) :: corner
  end type
contains
  subroutine cost(mesh, wind, j)
    type(grid), intent(in) :: mesh
    type(point), intent(in) :: wind
    real(8), intent(out) :: j
    j = sum(mesh%weight*mesh%height**2)*wind%x + mesh%corner%x*mesh%corner%y*wind%y*mesh%n
  end subroutine
end module
