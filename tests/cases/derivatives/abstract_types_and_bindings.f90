! Deferred, inherited, generic and NOPASS bindings over three levels, a procedure component, and CLASS IS.
! also with repeated sweeps
! also to second order: d_d
module shapes
  implicit none
  type, abstract :: law
    real(8) :: scale = 2
  contains
    procedure(response), deferred :: at
    procedure, nopass :: order => first_order
    procedure, pass(self) :: profile
    generic :: operator(*) => profile
  end type law
  abstract interface
    function response(self, t)
      import :: law
      class(law), intent(in) :: self
      real(8), intent(in) :: t
      real(8) :: response
    end function response
  end interface
  type, extends(law) :: linear
    real(8) :: slope
  contains
    procedure :: at => linear_at
  end type linear
  type, extends(linear) :: tagged
    integer :: tag = 3
  end type tagged
  type, extends(tagged) :: curved
    procedure(bend), pointer :: bent => null()
  contains
    procedure :: at => curved_at
    procedure, nopass :: order => second_order
  end type curved
  type slot
    class(law), allocatable :: held
  end type slot
contains
  integer function first_order()
    first_order = 1
  end function first_order

  integer function second_order()
    second_order = 2
  end function second_order

  function profile(v, self) result(r)
    real(8), intent(in) :: v(:)
    class(law), intent(in) :: self
    real(8) :: r(size(v))
    integer :: i
    do i = 1, size(v)
      r(i) = self%at(v(i))**self%order()
    end do
  end function profile

  real(8) function linear_at(self, t)
    class(linear), intent(in) :: self
    real(8), intent(in) :: t
    linear_at = self%scale*self%slope*t
  end function linear_at

  real(8) function curved_at(self, t)
    class(curved), intent(in) :: self
    real(8), intent(in) :: t
    curved_at = self%tagged%at(self%bent(t))
  end function curved_at

  real(8) function bend(self, t)
    class(curved), intent(in) :: self
    real(8), intent(in) :: t
    bend = sin(self%slope*t)
  end function bend

  subroutine stiffen(it, by)
    class(law), intent(inout) :: it
    real(8), intent(in) :: by
    select type (known => it)
    class is (linear)
      known%slope = known%slope*by
    class default
      known%scale = 0
    class is (tagged)
      known%slope = known%slope + by*known%tag
    type is (curved)
      known%scale = by
    end select
  end subroutine stiffen
end module shapes

subroutine top(x, y)
  use shapes
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type(slot) :: slots(3)
  type(curved) :: c
  integer :: i
  c%slope = x(3)
  c%bent => bend
  allocate (slots(1)%held, source=linear(slope=x(1)))
  allocate (slots(2)%held, source=tagged(slope=x(2), scale=x(8)))
  allocate (slots(3)%held, source=c)
  do i = 1, 3
    call stiffen(slots(i)%held, x(3 + i))
    y(i) = sum(x(6:8)*slots(i)%held)
  end do
  call stiffen(c, x(7))
  y(4) = c%at(x(1))
end subroutine top
