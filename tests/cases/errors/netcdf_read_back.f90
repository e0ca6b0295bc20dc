! adjoin: -reverse -head 'f(y)/(x)'
subroutine f(x, y)
  use netcdf
  implicit none
  double precision :: x(4), y(4), z(4)
  integer :: file, again, status
  status = nf90_open('state.nc', nf90_write, file)
  call keep(file, x)
  status = nf90_get_var(file, 1, y) ! error: reads back an active value
  status = nf90_close(file)
  status = nf90_open('state.nc', nf90_nowrite, again)
  status = nf90_get_var(again, 1, z) ! error: reads back an active value
  y = y + z
contains
  subroutine keep(handle, values)
    integer, intent(in) :: handle
    double precision, intent(in) :: values(4)
    if (nf90_put_var(handle, 1, values) /= nf90_noerr) stop 1
  end subroutine keep
end subroutine f
