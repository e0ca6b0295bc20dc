! adjoin: -reverse -head 'f(y)/(x)'
subroutine f(x, y)
  use netcdf
  implicit none
  double precision :: x(4), y(4), z(4), w(4)
  character(*), parameter :: name = 'shared.nc'
  integer :: file, again, status, in, out
  status = nf90_open('state.nc', nf90_write, file)
  call keep(file, x)
  status = nf90_get_var(file, 1, y) ! error: reads back an active value
  status = nf90_close(file)
  status = nf90_open('state.nc', nf90_nowrite, again)
  status = nf90_get_var(again, 1, z) ! error: reads back an active value
  y = y + z
  status = nf90_create(name, nf90_share, out)
  status = nf90_open(ncid=in, mode=nf90_share, path=name)
  status = nf90_put_var(out, 1, x)
  status = nf90_get_var(in, 1, w) ! error: reads back an active value
  y = y + w
contains
  subroutine keep(handle, values)
    integer, intent(in) :: handle
    double precision, intent(in) :: values(4)
    if (nf90_put_var(handle, 1, values) /= nf90_noerr) stop 1
  end subroutine keep
end subroutine f
