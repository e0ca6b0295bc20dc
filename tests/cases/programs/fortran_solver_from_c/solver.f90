module parameters
  real(8) :: gain
end module

subroutine init(value)
  use parameters
  real(8), intent(in) :: value
  gain = value
end subroutine

subroutine solve(step, u)
  use parameters
  external step
  real(8) :: u
  integer :: i
  do i = 1, 2
    call step(u)
    u = u*gain
  end do
end subroutine
