! Records hold names beside their reals, and are looked up, copied and grown by them.
module fields
  implicit none
  type field
    character(8) :: name = ''
    character(:), allocatable :: units
    double precision :: values(2) = 0
  end type
contains
  integer function find(list, name)
    type(field), intent(in) :: list(:)
    character(*), intent(in) :: name
    do find = 1, size(list)
      if (list(find)%name == name) return
    end do
    error stop 'no such field'
  end function

  function numbered(stem, n) result(name)
    character(*), intent(in) :: stem
    integer, intent(in) :: n
    character(:), allocatable :: name
    character(4) :: digits
    write (digits, '(i0)') n
    name = stem // trim(digits)
  end function

  subroutine update(f, schemes, rate)
    type(field), intent(inout) :: f
    character(*), intent(in) :: schemes(:)
    double precision, intent(in) :: rate
    character(len(schemes)) :: scheme
    integer :: i
    do i = 1, size(schemes)
      scheme = adjustl(schemes(i))
      select case (trim(scheme))
      case ('decay')
        f%values = f%values*exp(-rate*len(f%units))
      case ('mix')
        f%values = f%values*f%values(2:1:-1)
      end select
      f%units = f%units // '/s'
    end do
  end subroutine
end module

subroutine top(x, y)
  use fields
  implicit none
  double precision, intent(in) :: x(8)
  double precision, intent(out) :: y(4)
  type(field) :: list(3), copy
  character(6) :: schemes(2)
  integer :: i
  do i = 1, 3
    list(i)%name = numbered('q', i)
    list(i)%units = repeat('m', i)
    list(i)%values = x(2*i - 1:2*i)
  end do
  schemes = ['   mix', 'decay ']
  do i = 3, 2, -1
    copy = list(find(list, numbered('q', i)))
    call update(copy, schemes, x(7)*x(8)/8)
    schemes = schemes(2:1:-1)
    y(2*i - 3:2*i - 2) = copy%values*list(1)%values
  end do
end subroutine
