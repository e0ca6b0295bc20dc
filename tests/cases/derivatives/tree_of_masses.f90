! A binary tree is built through pointer arguments, summed and freed by recursion.
module trees
  implicit none
  type node
    real(8) :: position, mass
    type(node), pointer :: left => null(), right => null()
  end type
contains
  recursive subroutine insert(t, position, mass)
    type(node), pointer, intent(inout) :: t
    real(8), intent(in) :: position, mass
    if (.not. associated(t)) then
      allocate (t)
      t = node(position, mass)
    else
      t%mass = t%mass + 0.1d0*mass*t%mass
      if (position < t%position) then
        call insert(t%left, position, mass)
      else
        call insert(t%right, position, mass)
      end if
    end if
  end subroutine

  recursive real(8) function potential(t, at) result(phi)
    type(node), pointer :: t
    real(8), intent(in) :: at
    phi = 0
    if (associated(t)) phi = t%mass/(1 + (t%position - at)**2) + potential(t%left, at)/2 + potential(t%right, at)
  end function

  recursive subroutine release(t)
    type(node), pointer :: t
    if (.not. associated(t)) return
    call release(t%left)
    call release(t%right)
    deallocate (t)
  end subroutine
end module

subroutine top(x, y)
  use trees
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(node), pointer :: root
  integer :: i
  root => null()
  do i = 1, 4
    call insert(root, x(i), x(i + 4))
    y(i) = potential(root, x(9 - i))
  end do
  call release(root)
end subroutine
