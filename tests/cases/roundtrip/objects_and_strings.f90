! Objects, strings of deferred length and array expressions, printed as wholes.
module shapes
  implicit none
  private
  public :: figure, square, describe
  type, abstract :: figure
    character(:), allocatable :: name
  contains
    procedure(measure), deferred :: area
  end type
  abstract interface
    pure real function measure(self)
      import :: figure
      class(figure), intent(in) :: self
    end function
  end interface
  type, extends(figure) :: square
    real :: side = 2
  contains
    procedure :: area
  end type
contains
  pure real function area(self)
    class(square), intent(in) :: self
    area = self%side**2
  end function

  function describe(f, times) result(text)
    class(figure), intent(in) :: f
    integer, intent(in), optional :: times
    character(:), allocatable :: text
    character(8) :: number
    write (number, '(f8.1)') f%area()
    text = f%name//' of '//trim(adjustl(number))
    if (present(times)) text = repeat(text//'; ', times)
  end function
end module

program objects
  use shapes
  implicit none
  type pair
    integer :: key
    real :: values(2)
  end type
  class(figure), allocatable :: f
  type(pair) :: pairs(2)
  integer, allocatable :: m(:, :)
  integer :: i
  allocate (square :: f)
  f%name = 'tile'
  print *, describe(f), len(describe(f, times=2)), scan(f%name, 'le'), verify(f%name, 'it')
  pairs = [(pair(i, [0.5, 1.5]*i), i=1, 2)]
  print *, pairs, pairs%values(2)
  m = reshape([(i*i, i=1, 6)], [2, 3])
  where (mod(m, 2) == 0) m = -m
  print '(*(i5))', matmul(m, transpose(m)), maxloc(m), pack(m, m > 0), shape(m), sum(m, 1)
  deallocate (f, m)
end program
