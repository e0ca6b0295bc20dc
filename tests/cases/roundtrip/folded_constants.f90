! Constant expressions have the values that a compiler gives them, in declarations and in statements.
module tables
  use, intrinsic :: iso_fortran_env, only: wp => real64, int64, real_kinds
  implicit none
  integer, private :: i, j
  integer, parameter :: sp = selected_real_kind(6, 30), ik = selected_int_kind(12)
  real(wp), parameter :: pi = 4*atan(1.0_wp), third = 1/3.0, tenth = 0.1_wp
  real(wp), parameter :: nodes(*) = [(cos(pi*i/5), i = 1, 4)]
  integer, parameter :: grid(0:1, 3) = reshape([((10*i + j, i = 1, 2), j = 1, 3)], [2, 3])
  integer, parameter :: turned(3, 2) = reshape([1, 2, 3, 4], [3, 2], pad=[-1], order=[2, 1])
  integer, parameter :: square(2, 2) = matmul(grid, transpose(grid))
  integer, parameter :: odd(*) = pack(grid, mod(grid, 2) == 1)
  character(*), parameter :: title = 'ab'//repeat('xy', 2)//trim('c  ')
  character(3), parameter :: names(2) = [character(5) :: 'first', 'b']
  complex(wp), parameter :: root = sqrt((-3.0_wp, 4.0_wp)), unit = (0, 1)
  type point
    real(wp) :: x = 1.5_wp, y(2) = [2, 3]
    integer :: tag = 7
  end type
  type, extends(point) :: mark
    logical :: seen = .true.
  end type
  type(mark), parameter :: origin = mark(x=0, seen=.false.), pair(2) = [mark(), mark(tag=9)]
  enum, bind(c)
    enumerator :: red, green = 5, blue
  end enum
end module

subroutine show
  use tables
  implicit none
  real(sp) :: work(size(odd), 0:ubound(grid, 2))
  integer :: k
  print *, sp, ik, wp, real_kinds(2), kind(1d0), kind(pi*unit), shape(work), lbound(work)
  print *, pi, third, tenth*3, 0.1*3, 1/3*3.0, 2**(-1), 2.0**(-3), (-2)**3
  print *, nodes(2), sum(nodes(1:3:2)), maxloc(nodes, 1), size(nodes)
  print *, grid(0, 2), turned(3, 2), square(1, 2), odd(size(odd)), count(grid > 20)
  print *, title, len(title), title(2:4), index(title, 'xy', back=.true.), names(1), len_trim(names(2))
  print *, root, real(unit*unit), aimag(conjg(root)), abs(root)
  print *, origin%x, origin%y(2), origin%seen, pair(2)%tag, pair(1)%tag, red, blue
  print *, huge(1), huge(1_int64), tiny(1.0), epsilon(pi), digits(pi), minexponent(1.0), precision(pi), range(1_ik)
  print *, modulo(-7, 3), mod(-7, 3), sign(2, -1), nint(-2.5), floor(-2.5), ceiling(2.1), dim(3, 5), max(1, 4, 2)
  print *, ishft(1, 31), ishft(-1, -28), iand(12, 10), ibits(255, 2, 3), not(0), btest(4, 2), int(z'ff')
  print *, exponent(8.0), fraction(8.0), nearest(1.0, -1.0), spacing(1.0_wp), scale(3.0, 2), transfer(1.0, 1)
  do k = 1, 2
    print *, nodes(k), grid(1, k), pair(k)%y(k), names(k)
  end do
end subroutine

program folded_constants
  call show
end program
