! An unallocated array or a null pointer is an absent argument; optional arrays, procedures and values.
module sources
  implicit none
contains
  subroutine heat(t, forcing, law, factor, budget)
    real(8), intent(inout) :: t(:)
    real(8), intent(in), optional :: forcing(:)
    procedure(cooling), optional :: law
    real(8), value, optional :: factor
    real(8), intent(out), optional :: budget
    if (present(forcing)) t = t + forcing*t
    if (present(law)) t(1) = law(t(2))
    if (present(factor)) then
      factor = factor**2
      t = t*factor
    end if
    t = limited(t, forcing)
    if (.not. present(budget)) return
    budget = sum(t**2)
  end subroutine

  elemental real(8) function limited(t, scale)
    real(8), intent(in) :: t
    real(8), intent(in), optional :: scale
    limited = t/(1 + t)
    if (present(scale)) limited = limited*scale
  end function

  real(8) function cooling(t)
    real(8), intent(in) :: t
    cooling = exp(-t)
  end function
end module

subroutine top(x, y)
  use sources
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  real(8), allocatable :: sun(:)
  real(8), pointer :: diagnostic
  real(8), target :: total
  nullify (diagnostic)
  y = x(1:4)
  call heat(y, sun, budget=diagnostic)
  sun = x(5:7)
  diagnostic => total
  call heat(y(2:), sun, cooling, budget=diagnostic)
  call heat(y(:2), factor=x(8))
  y = y*total
end subroutine
