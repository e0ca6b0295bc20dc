! Assignment shares a pointer component and copies the rest; INTENT(OUT) restores defaults.
! also with repeated sweeps
! also as a matrix
module fields
  implicit none
  type field
    real(8), pointer :: data(:) => null()
    real(8) :: scale = 2, offset(2) = [0.5d0, 0.25d0]
  end type
contains
  subroutine attach(f, storage)
    type(field), intent(out) :: f
    real(8), target, intent(inout) :: storage(:)
    f%data => storage
  end subroutine
  subroutine apply(f)
    type(field), intent(in) :: f
    f%data = sin(f%scale*f%data) + f%offset
  end subroutine
end module

subroutine top(x, y)
  use fields
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), target :: store(4)
  type(field) :: f, g
  store = x(1:4)
  call attach(f, store(1:3:2))
  f%scale = x(5)
  g = f
  g%offset = x(6:7)
  call apply(g)
  f%scale = f%scale*x(8)
  call apply(f)
  call attach(g, store(3:4))
  call apply(g)
  y = store*f%data(2)*g%scale
end subroutine
