! TARGET and POINTER dummies may overlap what they write; a function's pointer result is assigned to.
module views
  implicit none
  real(8), target :: store(6)
contains
  subroutine shift(to, from)
    real(8), pointer, intent(in) :: to(:), from(:)
    to = to*from
  end subroutine
  subroutine running(a, b)
    real(8), target, intent(inout) :: a(:), b(:)
    integer :: i
    do i = 1, size(a)
      a(i) = sin(a(i)*b(i)) + store(1)
    end do
  end subroutine
  function slot(i)
    integer, intent(in) :: i
    real(8), pointer :: slot
    slot => store(7 - i)
  end function
end module

subroutine top(x, y)
  use views
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), pointer :: p(:), q(:)
  store = x(:6)
  p => store(2:)
  q => store(:5)
  call shift(p, q)
  call running(p(2:), q(2:))
  slot(2) = slot(1)*x(7)
  y = store(3:)*x(8)
end subroutine
