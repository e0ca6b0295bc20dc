module layers
  implicit none
  type layer
    real(8), allocatable :: weights(:)
    real(8), pointer :: scratch(:) => null()
    real(8) :: bias
  end type layer
contains
  ! The assignment would reallocate y, if it did not fit.
  function activate(this, y) result(total)
    type(layer), intent(in) :: this
    real(8), allocatable, intent(inout) :: y(:)
    real(8) :: total
    this%scratch = this%weights**2
    y = this%scratch*this%bias
    total = sum(y)
  end function activate
end module layers
