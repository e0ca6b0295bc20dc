subroutine misfit(x, j)
  use archive
  implicit none
  real(8), intent(in) :: x(2)
  real(8), intent(out) :: j
  type(archive_file) :: file
  real(8) :: observed(2)
  integer :: day, status
  integer(archive_size) :: last
  character(archive_name_length) :: name
  name = 'obs'
  last = 2
  call archive_open(trim(name), file)
  j = 0
  do day = 1, 2
    status = archive_get(file, observed, stride=2)
    if (status /= archive_ok) stop 'cannot read'
    j = j + sum((x(:last) - observed)**last)/(last - 1)
  end do
end subroutine
