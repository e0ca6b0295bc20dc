module units
  implicit none
  real(8) :: day = 1
end module
