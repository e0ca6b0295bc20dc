! Intrinsic assignment calls the defined assignment of a component; constructors fill in defaults.
! also with repeated sweeps
module gauges
  implicit none
  type gauge
    real(8) :: reading = 1
  contains
    procedure :: relax
    generic :: assignment(=) => relax
  end type gauge
  type station
    type(gauge) :: main, spare(2)
    real(8) :: weights(2, 2) = reshape([0.5d0, 1d0, 1.5d0, 2d0], [2, 2])
    character(4) :: name = 'none'
    real(8), pointer :: level => null()
  end type station
  type series
    real(8), allocatable :: samples(:)
    integer :: stride = 1
  end type series
contains
  elemental subroutine relax(to, from)
    class(gauge), intent(inout) :: to
    type(gauge), intent(in) :: from
    to%reading = 0.5d0*to%reading + from%reading**2
  end subroutine relax
end module gauges
subroutine top(x, y)
  use gauges
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(station) :: a, b
  type(series), allocatable :: records(:)
  type(series) :: one
  real(8), target :: level
  integer :: status
  level = x(8)
  a%main%reading = x(1)
  a%spare%reading = x(2:3)
  a%level => level
  a%weights(1, :) = a%weights(2, :)*x(4)
  b%main%reading = x(5)
  b = a
  a%spare = b%main
  level = level*x(6)
  y(1) = b%main%reading*b%level + sum(b%weights)
  y(2) = dot_product(a%spare%reading, b%spare%reading)/8
  one = series(x(1:3)*x(7))
  allocate (records(2), stat=status)
  records(1) = one
  records(2) = series(stride=2, samples=sin(one%samples(2:)))
  records = [records, one]
  records(3)%samples = [records(3)%samples, x(4)]
  one = records(2)
  records(1:2) = records(2:3)
  y(3) = sum(records(1)%samples)*records(1)%stride + records(2)%samples(4)*one%samples(1) + status
  allocate (records(5), stat=status)
  y(4) = merge(x(1), x(2), status /= 0)*size(records)*sum(records(3)%samples)
end subroutine top
