! adjoin: -tangent -head 'f(y)/(x)'
! says: pun_through_transfer.f90:
! says: a derivative is lost
subroutine f(x, y)
  real(8) :: x, y
  integer(8) :: bits
  bits = transfer(x, bits)
  y = x*transfer(bits/2, y)
end subroutine
