! adjoin: -reverse -head 'rewound(y)/(x)'
! adjoin: -tangent -head 'reopened(y)/(x)'
! adjoin: -tangent -head 'direct(y)/(x)'
! adjoin: -reverse -head 'internal(y)/(x)'
! adjoin: -tangent -head 'as_bits(y)/(x)'
! says: a derivative is lost
subroutine rewound(x, y, unit)
  real :: x, y
  integer :: unit
  write (10, *) x
  rewind (unit)
  read (10, *) y
end subroutine

subroutine reopened(x, y)
  real :: x, y
  open (10, file='state')
  write (10, *) x
  close (10)
  open (11, file='./state')
  read (11, *) y
end subroutine

subroutine direct(x, y)
  real :: x(2), y(2)
  integer :: i
  write (10, rec=1) x
  read (10, rec=1) (y(3 - i), i = 1, 2)
end subroutine

subroutine internal(x, y)
  real :: x, y
  character(20) :: line, copy
  write (line, *) x
  copy = adjustl(line)
  read (copy, *) y
end subroutine

subroutine as_bits(x, y)
  real :: x, y
  integer :: k
  k = transfer(x, k)
  y = transfer(k, y)
end subroutine
