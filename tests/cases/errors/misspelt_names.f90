! adjoin: -reverse -head 'f(y)/(x)'
! says: did you mean 'speed'?
! says: did you mean 'mass'?
module bodies
  type body
    real :: mass
  end type
end module

subroutine f(x, y)
  use bodies
  implicit none
  real :: x, y, speed, grid(2, 2)
  type(body) :: b
  sped = x ! error: no type is declared for 'sped'
  y = b%mas ! error: has no component 'mas'
  y = grid(1) ! error: 'grid' has rank 2, but its subscripts number 1
  y = y(2) ! error: 'y' is used both as a scalar variable and with brackets
  y = b + x ! error: 'operator(+)' is not defined for (type(body), real(4))
end subroutine
