! An array of boxes holds layers of several types, made by a factory and copied by assignment.
module network
  implicit none
  type :: layer
    real(8) :: bias
  contains
    procedure :: forward => shift
  end type
  type, extends(layer) :: dense
    real(8), allocatable :: w(:, :)
  contains
    procedure :: forward => multiply
  end type
  type box
    class(layer), allocatable :: item
  end type
contains
  subroutine shift(this, v)
    class(layer), intent(inout) :: this
    real(8), intent(inout) :: v(:)
    v = tanh(v + this%bias)
    this%bias = this%bias*v(1)
  end subroutine
  subroutine multiply(this, v)
    class(dense), intent(inout) :: this
    real(8), intent(inout) :: v(:)
    v = matmul(this%w, v)/2
    call this%layer%forward(v)
  end subroutine
  subroutine make(made, p)
    class(layer), allocatable, intent(out) :: made
    real(8), intent(in) :: p(:)
    if (size(p) == 1) then
      allocate (made)
    else
      allocate (dense :: made)
    end if
    made%bias = p(1) - 1
    select type (made)
    type is (dense)
      made%w = reshape(p(2:), [2, 2])
    end select
  end subroutine
end module

subroutine top(x, y)
  use network
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(box) :: net(3)
  integer :: k
  call make(net(1)%item, x(3:7))
  call make(net(2)%item, x(8:8))
  allocate (net(3)%item, source=net(1)%item)
  y(1:2) = x(1:2)
  do k = 1, 3
    call net(k)%item%forward(y(1:2))
    y(3:4) = y(1:2)*net(k)%item%bias
  end do
  if (same_type_as(net(1)%item, net(3)%item)) y(4) = y(4)*net(1)%item%bias
end subroutine
