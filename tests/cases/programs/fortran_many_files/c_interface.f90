module physics
  use precisions
  implicit none
  real(wp) :: gain = 0
  interface
    real(wp) module function flux(u)
      real(wp), intent(in) :: u
    end function
  end interface
end module
