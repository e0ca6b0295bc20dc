! Internal procedures that use their host's allocatables, pointers, optionals, automatic arrays and result.
module hosts
  implicit none
  type pair
    real(8) :: a = 1, b = 2
  end type pair
contains
  function host(v, f, extra) result(r)
    real(8), intent(in) :: v(2:)
    real(8), external :: f
    real(8), intent(in), optional :: extra
    real(8) :: r, copy(0:size(v))
    real(8), allocatable :: grown(:)
    real(8), target :: cell
    real(8), pointer :: view
    type(pair) :: p
    character(len=4) :: mode
    integer :: i
    mode = 'fast'
    r = 0
    copy(0) = 1
    copy(1:) = v
    call prepare
    do i = 1, size(v)
      call step(i)
    end do
    r = r*cell + sum(grown)*p%b
  contains
    subroutine prepare
      grown = v**2
      cell = v(2)
      view => cell
    end subroutine prepare

    recursive subroutine step(depth)
      integer, intent(in) :: depth
      if (depth > 1) call step(depth - 1)
      view = sin(view) + copy(i - 1)*p%a
      p%b = f(p%b)*grown(depth)
      if (present(extra) .and. mode == 'fast') r = r + extra*copy(depth)
    end subroutine step
  end function host

  real(8) function soft(t)
    real(8) :: t
    soft = tanh(t)
  end function soft
end module hosts

subroutine top(x, y)
  use hosts
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  y(1) = host(x(1:3), soft)
  y(2) = host(x(4:8:2), soft, x(7))
  y(3) = host(y(1:2)/10, soft, x(5))
  y(4) = x(1)*x(8)
end subroutine top
