! Characters choose the law: a namelist, an internal READ, substrings and SELECT CASE on strings.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  character(len=*), parameter :: laws(4) = [character(8) :: 'Linear', 'POWER', 'log', 'other']
  character(len=40) :: line
  character(:), allocatable :: law
  real(8) :: exponent, offset
  integer :: i, status
  namelist /settings/ exponent
  line = '&settings exponent = 1.5 /'
  read (line, nml=settings)
  do i = 1, size(laws)
    write (line, '(f4.1, a)') 0.5*i, ' ! it''s &
      &text'
    offset = x(i)
    y(i) = offset**2
    read (line(:index(line, '!') - 1), *, iostat=status) offset
    if (status /= 0) error stop 'unreadable: '//line
    law = lower(trim(laws(i)))
    select case (law)
    case ('linear'); y(i) = y(i)*offset*x(i + 4)
    case ('power', 'pow'); y(i) = (y(i) + offset)**exponent*x(i + 4)
    case ('lo':'m'); y(i) = log(y(i) + offset*x(i + 4))
    case default; y(i) = y(i)*len(law)/x(i + 4)
    end select
  end do
contains
  pure function lower(text)
    character(*), intent(in) :: text
    character(len(text)) :: lower
    integer :: k
    lower = text
    do k = 1, len(text)
      if (lge(text(k:k), 'A') .and. lle(text(k:k), 'Z')) lower(k:k) = achar(iachar(text(k:k)) + 32)
    end do
  end function lower
end subroutine top
