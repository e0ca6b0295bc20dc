! A component that passes its object, a pointer's initial target, and arguments of any type or length.
module counters
  implicit none
  type counter
    integer :: total = 0
    procedure(add), pointer :: step => null()
  end type
contains
  subroutine add(self, a, b)
    class(counter), intent(inout) :: self
    integer, intent(in) :: a, b
    self%total = self%total + a*b
  end subroutine
  subroutine describe(anything, words)
    class(*), intent(in) :: anything
    character(*), intent(in) :: words(:)
    print *, storage_size(anything), len(words), words
  end subroutine
end module

subroutine show
  use counters
  implicit none
  type(counter) :: c
  class(counter), pointer :: original
  class(counter), allocatable :: copy
  procedure(add), pointer :: first => add
  c%step => add
  call c%step(2, b=3)
  call first(c, 1, 1)
  allocate (original, source=c)
  copy = original
  original%total = 0
  print *, c%total, copy%total
  deallocate (original)
  call describe(1d0, ['one', 'two'])
end subroutine

call show
end
