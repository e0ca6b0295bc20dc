! adjoin: -reverse -head 'flow.energy(y)/(sped)'
! says: 'sped'
! says: 'speed'
module flow
  real(8) :: speed
contains
  subroutine energy(y)
    real(8) :: y
    y = speed**2
  end subroutine
end module
