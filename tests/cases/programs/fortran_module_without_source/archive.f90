module archive
  implicit none
  integer, parameter :: archive_ok = 0, archive_size = 8, archive_name_length = 16
  integer :: reads = 0
  type archive_file
    integer :: record = 0
  end type
contains
  subroutine archive_open(name, file)
    character(*), intent(in) :: name
    type(archive_file), intent(out) :: file
    file%record = len(name)
  end subroutine

  integer function archive_get(file, values, stride)
    type(archive_file), intent(inout) :: file
    real(8), intent(out) :: values(:)
    integer, intent(in), optional :: stride
    values = file%record
    if (present(stride)) file%record = file%record + stride
    reads = reads + 1
    archive_get = archive_ok
  end function
end module
