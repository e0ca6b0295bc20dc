! One name means different things through renames, generics that several modules extend, hosts and constructs.
module lengths
  implicit none
  private
  public :: length, abs, scale_by, operator(.plus.)
  double precision :: scale_by = 2
  type length
    double precision :: metres
  end type
  interface length
    module procedure from_parts
  end interface
  interface abs
    module procedure length_abs
  end interface
  interface operator(.plus.)
    module procedure add
  end interface
contains
  type(length) function from_parts(a, b)
    double precision, intent(in) :: a, b
    from_parts%metres = a*b
  end function
  double precision function length_abs(a)
    type(length), intent(in) :: a
    length_abs = abs(a%metres)**1.5d0
  end function
  elemental type(length) function add(a, b)
    type(length), intent(in) :: a, b
    add = length(a%metres + b%metres)
  end function
end module

module blends
  implicit none
  interface blend
    module procedure each, whole
  end interface
  interface abs
    module procedure flag_abs
  end interface
contains
  elemental double precision function each(a, weight)
    double precision, intent(in) :: a
    double precision, intent(in), optional :: weight
    each = sin(a)
    if (present(weight)) each = each*weight
  end function
  function whole(a)
    double precision, intent(in) :: a(:)
    double precision :: whole(size(a))
    whole = a*sum(a)
  end function
  integer function flag_abs(flag)
    logical, intent(in) :: flag
    flag_abs = merge(3, 1, flag)
  end function
end module

subroutine top(x, y)
  use lengths, factor => scale_by
  use lengths
  use blends
  implicit double precision (s, t, x, y)
  dimension x(8), y(4)
  type(length) :: sides(2)
  scale_by = x(1)*factor
  i = 3
  sides = length(x(2), b=x(3)) .plus. [(length(x(i)), i = 4, 5)]
  y(1) = abs(sides(2))*abs(.true.)*abs(-x(i))*scale_by
  y(2) = sum(blend(x(1:3))) + sum(blend(x(4:6), weight=x(7))) + blend(x(8))
  t = x(2)
  s = 0
  block
    double precision :: t(2)
    forall (i = 1:2) t(i) = x(i + 5)**2
    s = product(t)
  end block
  y(3) = s*t*x(i)
  call finish(x(4))
contains
  subroutine finish(t)
    u = 2
    y(4) = t*s*u
  end subroutine
end subroutine
