! Functions that give records, allocatables, pointers, strings, procedures and arrays with computed bounds.
module makers
  implicit none
  type series
    real(8), allocatable :: terms(:)
    real(8) :: weight = 0.5d0
  end type series
  abstract interface
    pure real(8) function curve(t)
      real(8), intent(in) :: t
    end function curve
  end interface
  integer, parameter :: picks(3) = 2*[1, 2, 3] - 1
contains
  function powers(t, n) result(s)
    real(8), intent(in) :: t
    integer, intent(in) :: n
    type(series) :: s
    integer :: i
    s%terms = [(t**i, i=1, n)]
  end function powers

  function evens(s)
    type(series), intent(in) :: s
    real(8), allocatable :: evens(:)
    evens = s%weight*s%terms(2::2)
  end function evens

  function larger(a, b)
    real(8), target, intent(inout) :: a(:), b(:)
    real(8), pointer :: larger(:)
    larger => b
    if (size(a) > size(b)) larger => a
  end function larger

  pure integer function pairs(n)
    integer, intent(in) :: n
    pairs = n*(n - 1)/2
  end function pairs

  recursive function products(v) result(p)
    real(8), intent(in) :: v(0:)
    real(8) :: p(0:pairs(size(v)) - 1)
    if (ubound(v, 1) < 1) return
    p = [v(0)*v(1:), products(v(1:))]
  end function products

  function name_of(k)
    integer, intent(in) :: k
    character(len=k) :: name_of
    name_of = 'cosine'
  end function name_of

  pure real(8) function wave(t)
    real(8), intent(in) :: t
    wave = cos(t)
  end function wave

  pure real(8) function cube(t)
    real(8), intent(in) :: t
    cube = t**3
  end function cube

  function named(name)
    character(len=*), intent(in) :: name
    procedure(curve), pointer :: named
    select case (name)
    case ('cos')
      named => wave
    case default
      named => cube
    end select
  end function named

  subroutine reset(s, t)
    type(series), intent(out) :: s
    real(8), intent(in) :: t
    s%terms = [t*s%weight]
  end subroutine reset
end module makers

subroutine top(x, y)
  use makers
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), target :: a(3), b(2)
  real(8), pointer :: chosen(:)
  procedure(curve), pointer :: f
  type(series) :: s
  y(1) = sum(evens(powers(x(1), 5)))
  a = x(picks)
  b = x(6:7)
  chosen => larger(a, b)
  chosen = chosen*x(8)
  y(2) = sum(products(a)**2)
  f => named(name_of(3))
  y(3) = f(x(2))
  f => named(name_of(4))
  s = powers(x(4), 2)
  s%weight = x(5)
  call reset(s, x(6)*x(7))
  y(4) = f(s%terms(1))
end subroutine top
