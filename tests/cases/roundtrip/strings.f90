! Characters: substrings, comparison, intrinsics, arrays, and lengths of every kind.
module words
  implicit none
  type label
    character(8) :: text = 'none'
    character(:), allocatable :: note
  end type
  character(*), parameter :: greeting = "it's {1} ""fine"""
  character(3), parameter :: days(3) = ['mon', 'tue', 'wed']
contains
  function shout(s) result(loud)
    character(*), intent(in) :: s
    character(len(s)) :: loud
    integer :: i
    loud = s
    do i = 1, len_trim(s)
      if (s(i:i) >= 'a' .and. lle(s(i:i), 'z')) loud(i:i) = achar(iachar(s(i:i)) - 32)
    end do
  end function

  function decimal(n) result(s)
    integer, intent(in) :: n
    character(:), allocatable :: s
    character(12) :: buffer
    write (buffer, '(i0)') n
    s = trim(buffer)
  end function

  subroutine stamp(s)
    character(*), intent(inout) :: s
    s = repeat('#', len(s))
  end subroutine

  subroutine scalars(n)
    integer, intent(in) :: n
    character(n + 2) :: cut
    character(10) :: line
    character(:), allocatable :: grown
    type(label) :: a, b
    integer :: i
    cut = 'abcdefghijk'
    line = cut // greeting
    call stamp(line(2:n))
    print *, cut, len(cut), line, greeting, index(line, 'e'), scan(line, 'it', back=.true.)
    grown = ''
    do i = 1, n
      grown = grown // decimal(10*i) // new_line('a')
    end do
    print '(a)', grown, shout(grown(1:2) // 'x' // adjustr(line))
    deallocate (grown)
    allocate (character(n) :: grown)
    grown(:) = 'z'
    a%note = 'first'
    b = a
    a%note = a%note // '!'
    print *, allocated(grown), len(grown), a%text, a%note, b%note
    select case (shout(cut(1:2)))
    case ('A':'AA', 'Z')
      print *, 'early'
    case ('AB')
      print *, 'exact'
    case default
      print *, 'other'
    end select
  end subroutine

  subroutine arrays(n)
    integer, intent(in) :: n
    character(5) :: names(0:n)
    character(:), allocatable :: table(:)
    integer :: i
    names = 'x'
    names(1:2) = [character(5) :: 'one', 'three']
    names(:)(5:5) = '.'
    table = [(days(i) // decimal(7), i = 1, 2)]
    print *, names, table, len_trim(names), count(names == 'x   .'), any(days == 'tue'), days(n)
    call listed(days(2:) // '!')
  end subroutine

  subroutine listed(items)
    character(*), intent(in) :: items(:)
    integer :: i
    print *, (i, trim(items(i)), i = 1, size(items))
  end subroutine
end module

program strings
  use words
  call scalars(3)
  call arrays(3)
end program
