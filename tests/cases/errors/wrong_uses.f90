! adjoin: -reverse -head 'f(y)/(x)'
module shapes
  type circle
    real(8) :: radius
  end type
  interface area
    module procedure circle_area
  end interface
contains
  real(8) function circle_area(c)
    type(circle) :: c
    circle_area = 3*c%radius**2
  end function
  subroutine f(x, y)
    real(8) :: x(2, 2), y
    type(circle) :: c
    c%diameter = 1 ! error: 'diameter'
    y = area(x) ! error: 'area'
    y = y + x(1) ! error: 'x'
  end subroutine
end module
