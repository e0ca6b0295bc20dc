! NORM2 of numbers whose squares overflow, MAXLOC of NaNs, and output that an INTERFACE block defines.
module tags
  implicit none
  type tag
    integer :: number
  end type
  interface write(formatted)
    module procedure write_tag
  end interface
contains
  subroutine write_tag(self, unit, kind, widths, status, message)
    class(tag), intent(in) :: self
    integer, intent(in) :: unit, widths(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    write (unit, '(a, i0)', iostat=status) '#', self%number
  end subroutine
end module

subroutine top(x, y)
  use, intrinsic :: ieee_arithmetic
  use tags
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8) :: gaps(3)
  character(40) :: label
  gaps = ieee_value(1d0, ieee_quiet_nan)
  y(1) = x(maxloc(gaps, 1))*x(minloc(gaps, 1, [.false., .true., .true.]))
  y(2) = norm2(x*1d160)/1d160
  y(3) = norm2(x)
  write (label, *) tag(7)
  y(4) = x(4)*len_trim(label)
end subroutine
