! A procedure pointer in an element of a polymorphic array, with an abstract interface that has a CLASS dummy.
module shapes
  implicit none
  type, abstract :: shape
    real(8) :: size = 2
    procedure(scaling), pointer, nopass :: scale => null()
  end type
  abstract interface
    subroutine scaling(self, values)
      import :: shape
      class(shape), intent(in) :: self
      real(8), intent(inout) :: values(:)
    end subroutine
  end interface
  type, extends(shape) :: square
  end type
  type slot
    class(shape), allocatable :: item
  end type
contains
  subroutine by_area(self, values)
    class(shape), intent(in) :: self
    real(8), intent(inout) :: values(:)
    values = values*self%size**2
  end subroutine

  subroutine run(values)
    real(8), intent(inout) :: values(:)
    class(slot), allocatable :: grid(:, :)
    allocate (grid(1, 2))
    allocate (square :: grid(1, 2)%item)
    associate (item => grid(1, 2)%item)
      item%size = 3
      item%scale => by_area
      call item%scale(item, values)
    end associate
  end subroutine
end module

program main
  use shapes
  implicit none
  real(8) :: values(2) = [1, 2]
  call run(values)
  print *, values
end program
