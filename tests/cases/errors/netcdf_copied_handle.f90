! adjoin: -reverse -head 'f(y)/(x)'
module netcdf_state
  use netcdf
  implicit none
  integer :: saved
contains
  subroutine keep(handle, values)
    integer, intent(in) :: handle
    double precision, intent(in) :: values(4)
    if (nf90_put_var(values=values, varid=1, ncid=handle) /= nf90_noerr) stop 1
    saved = handle
  end subroutine keep

  subroutine f(file, x, y)
    integer, value :: file
    double precision :: x(4), y(4), a(4), b(4), c(4), d(4)
    integer :: copy, group, status
    copy = file
    call keep(file, x)
    status = nf90_get_var(copy, 1, a) ! error: reads back an active value
    status = nf90_get_var(saved, 1, b) ! error: reads back an active value
    status = nf90_inq_grp_ncid(file, 'fields', group)
    status = nf90_get_var(group, 1, c) ! error: reads back an active value
    status = nf90_get_var(max(file, 0), 1, d) ! error: reads back an active value
    y = a + b + c + d
  end subroutine f
end module netcdf_state
