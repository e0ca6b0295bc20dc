! adjoin: -tangent -head 'top(y)/(x)'
module counted
  implicit none
  real(8) :: spent
  type account
    real(8) :: balance
  contains
    final :: settle
  end type account
contains
  subroutine settle(self)
    type(account), intent(inout) :: self
    spent = spent + self%balance
  end subroutine settle

  subroutine top(x, y)
    real(8), intent(in) :: x
    real(8), intent(out) :: y
    block
      type(account) :: a ! error: finalised here by 'settle'
      a%balance = x
    end block
    y = spent
  end subroutine top
end module counted
