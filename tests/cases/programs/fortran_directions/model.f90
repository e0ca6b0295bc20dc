module model
  implicit none
  type grid
    integer :: id
    real(8), allocatable :: cells(:)
    real(8), pointer :: factor
  end type grid
  real(8) :: weight(2) = [2, 3]
contains
  function total(s, x, field)
    real(8), intent(in) :: s, x(:)
    type(grid), intent(in) :: field
    real(8) :: total
    total = s*sum(weight*x*field%cells)*field%factor
  end function total

  function scaled(x)
    real(8), intent(in) :: x(2)
    real(8) :: scaled(2)
    scaled = x*x(1)
  end function scaled
end module model
