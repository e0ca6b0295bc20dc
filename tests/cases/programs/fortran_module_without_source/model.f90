subroutine misfit(x, j)
  use archive
  implicit none
  real(8), intent(in) :: x(2)
  real(8), intent(out) :: j
  type(archive_file) :: file
  real(8) :: observed(2)
  integer :: day, status
  call archive_open('obs', file)
  j = 0
  do day = 1, 2
    status = archive_get(file, observed, stride=2)
    if (status /= archive_ok) stop 'cannot read'
    j = j + sum((x - observed)**2)
  end do
end subroutine
