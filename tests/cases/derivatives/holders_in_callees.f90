! Allocatable and pointer dummies, and locals that are passed as such, in routines that have two sweeps.
module holders
  implicit none
  type cell
    real(8), allocatable :: v(:)
    real(8), pointer :: w(:) => null()
    character(len=4) :: tag = 'none'
  end type cell
  real(8), allocatable :: pool(:, :)
contains
  recursive subroutine grow(a, n, x)
    real(8), allocatable, intent(inout) :: a(:)
    integer, intent(in) :: n
    real(8), intent(in) :: x
    real(8), allocatable :: longer(:)
    if (n == 0) return
    if (.not. allocated(a)) allocate (a(0:-1))
    allocate (longer(0:size(a)))
    longer(0:size(a) - 1) = sin(a)*x
    longer(size(a)) = x**n
    call move_alloc(longer, a)
    call grow(a, n - 1, x*0.9d0)
  end subroutine grow

  recursive subroutine aim(p, a, n)
    real(8), pointer, intent(inout) :: p(:)
    real(8), target, intent(inout) :: a(:)
    integer, intent(in) :: n
    if (n > 0) call aim(p, a(2:), n - 1)
    if (n == 0) p => a(::2)
    p(1) = p(1)*a(1)
  end subroutine aim

  recursive subroutine work(x, y, depth)
    real(8), intent(in) :: x(2)
    real(8), intent(inout) :: y
    integer, intent(in) :: depth
    real(8), allocatable, target :: own(:)
    real(8), pointer :: p(:)
    type(cell), target :: c(2)
    integer :: k
    call grow(own, 4, x(1))
    call aim(p, own, 1)
    do k = 1, 2
      call grow(c(k)%v, 3, x(k)*p(1))
      call aim(c(k)%w, c(k)%v, 1)
      c(k)%tag = 'some'
      if (c(k)%tag == 'some') pool(k, depth) = pool(k, depth)*sum(c(k)%w)
    end do
    y = y*sum(p) + c(1)%w(1)*c(2)%v(0)
    if (depth > 0) call work(x*0.8d0, y, depth - 1)
  end subroutine work
end module holders

subroutine top(x, y)
  use holders
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  integer :: i
  allocate (pool(2, 0:1))
  pool = reshape(x(5:8), [2, 2])
  do i = 1, 4
    y(i) = x(9 - i)
    call work(x(i:i + 1), y(i), 1)
    y(i) = y(i) + sum(pool**2)
  end do
  deallocate (pool)
end subroutine top
