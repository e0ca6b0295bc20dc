! A descendant submodule uses its parent's private procedures and variables.
module radiation
  implicit none
  private
  public :: transmitted, set_opacity
  integer, parameter :: dp = kind(1d0)
  interface
    module subroutine set_opacity(density)
      real(dp), intent(in) :: density(:)
    end subroutine
    module function transmitted(flux, path) result(out)
      real(dp), intent(in) :: flux(:), path
      real(dp) :: out(size(flux))
    end function
  end interface
end module

submodule (radiation) opacities
  real(dp) :: opacity
contains
  module subroutine set_opacity(density)
    real(dp), intent(in) :: density(:)
    opacity = sum(density**2)/size(density)
  end subroutine
  elemental real(dp) function attenuated(flux, depth)
    real(dp), intent(in) :: flux, depth
    attenuated = flux*exp(-depth*flux)
  end function
end submodule

submodule (radiation:opacities) transfer
contains
  module procedure transmitted
    out = attenuated(flux, opacity*path)
    opacity = sqrt(opacity)
  end procedure
end submodule

subroutine top(x, y)
  use radiation
  implicit none
  double precision :: x(8), y(4)
  call set_opacity(x(5:7))
  y = transmitted(x(:4), x(8))
  y = y + transmitted(y, x(1))
end
