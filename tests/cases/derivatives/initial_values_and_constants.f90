! Constant arrays and records, default initialisation, and saved variables with initial values.
module tables
  implicit none
  private :: i
  integer :: i
  type knot
    real(8) :: at = 0.25d0
    real(8) :: weights(2) = [1.5d0, -0.5d0]
    character(len=3) :: name = 'mid'
    real(8), pointer :: next => null()
  end type knot
  type, extends(knot) :: marked
    logical :: is_used = .true.
  end type marked
  real(8), parameter :: grid(0:3) = [(sqrt(0.5d0 + i), i=0, 3)]
  real(8), parameter :: turn(2, 2) = transpose(reshape([1d0, 2d0, 3d0, 4d0], [2, 2]))/7
  complex(8), parameter :: roots(2) = [(0d0, 1d0), (0.6d0, -0.8d0)]
  character(len=3), parameter :: names(2) = ['low', 'mid']
  type(knot), parameter :: ends(2) = [knot(0d0, 2d0, 'low'), knot(at=1d0)]
  type(marked) :: marks(3)
  real(8) :: gains(4) = 0.5d0*grid
end module tables

subroutine top(x, y)
  use tables
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(marked) :: own(2)
  real(8), save :: offsets(2) = [0d0, 0.125d0]
  integer :: k
  y(1:2) = matmul(turn, x(1:2)**2) + offsets*x(3)
  y(3) = 0
  y(4) = sum(gains*x(5:8)**2)
  do k = 1, 2
    if (ends(k)%name == names(2)) y(3) = y(3) + ends(k)%weights(k)*sin(x(k)*grid(k))
    if (marks(k)%is_used .and. own(k)%name == 'mid') y(3) = y(3)*marks(k)%weights(k)*x(4) + own(k)%at*x(3)
    y(4) = y(4)*abs(roots(k) + x(k))
  end do
end subroutine top
