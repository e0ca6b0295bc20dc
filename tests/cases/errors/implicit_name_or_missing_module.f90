! Were `total` the module's, other routines would see what is assigned to it.
! adjoin: -reverse -head 'f(y)/(x)'
subroutine f(x, y)
  use budget
  total = x*x ! error: whether 'total' is an implicitly typed variable needs the module 'budget'
  y = total
end subroutine
