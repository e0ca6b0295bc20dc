! Deferred and generic bindings, PASS, NOPASS and CLASS IS, over three levels of extension.
module dynamics
  implicit none
  type, abstract :: system
    real(8) :: u(2)
  contains
    procedure(slope_of), deferred :: slope
    procedure, nopass :: step_size
    procedure, pass(self) :: advance_by
    procedure :: advance_once
    generic :: advance => advance_by, advance_once
  end type
  abstract interface
    function slope_of(self) result(du)
      import
      class(system), intent(in) :: self
      real(8) :: du(2)
    end function
  end interface
  type, extends(system) :: pendulum
    real(8) :: length
  contains
    procedure :: slope => swing
  end type
  type, extends(pendulum) :: damped
    real(8) :: drag
  contains
    procedure :: slope => damped_swing
  end type
contains
  real(8) function step_size()
    step_size = 0.2d0
  end function
  subroutine advance_by(dt, self)
    real(8), intent(in) :: dt
    class(system), intent(inout) :: self
    self%u = self%u + dt*self%slope()
  end subroutine
  subroutine advance_once(self)
    class(system), intent(inout) :: self
    call self%advance(self%step_size())
    select type (p => self)
    class is (pendulum)
      p%length = p%length*(1 + 0.1d0*p%u(1)**2)
    class default
      error stop
    end select
  end subroutine
  function swing(self) result(du)
    class(pendulum), intent(in) :: self
    real(8) :: du(2)
    du = [self%u(2), -sin(self%u(1))/self%length]
  end function
  function damped_swing(self) result(du)
    class(damped), intent(in) :: self
    real(8) :: du(2)
    du = swing(self) - self%drag*[0d0, self%u(2)**3]
  end function
end module

subroutine top(x, y)
  use dynamics
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(pendulum), target :: free
  type(damped), target :: slow
  class(system), pointer :: current
  integer :: k
  free = pendulum(x(1:2), x(3))
  slow = damped(u=x(4:5), length=x(6), drag=x(7))
  do k = 1, 4
    current => free
    if (mod(k, 2) == 0) current => slow
    call current%advance()
    call current%advance(0.1d0*x(8))
  end do
  y = [free%u, slow%u]
end subroutine
