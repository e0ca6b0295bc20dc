! The source already has the names that derivatives and copies would get, and some of the greatest length.
module a
  real(8) :: x, xb = 5, xd = 6
  private :: xd
contains
  subroutine p(u)
    real(8) u
    x = u*xb*xd
    u = sin(x)
  end subroutine
  subroutine p_fwd()
  end subroutine
  subroutine p_d()
  end subroutine
end module
module a_diff
  integer :: k = 2
end module
module b
  real(8), private :: x
contains
  subroutine p(u)
    real(8) u
    do i = 1, 2
    x = u*u
    u = x + cos(u)
    end do
  end subroutine
end module
module c
  use a, pa => p, ax => x
  use b, pb => p
  use a_diff
end module
module a_very_long_module_name_that_fills_all_sixty_three_characters_x
  real(8) :: a_very_long_variable_name_that_fills_all_sixty_three_characters
contains
  subroutine a_very_long_routine_name_that_fills_all_sixty_three_characters_(u)
    real(8) u
    a_very_long_variable_name_that_fills_all_sixty_three_characters = u
    u = u*a_very_long_variable_name_that_fills_all_sixty_three_characters
  end subroutine
end module
subroutine top(x, y)
  use c
  use a_very_long_module_name_that_fills_all_sixty_three_characters_x
  real(8) x(8), y(4)
  y = x(1:4)*x(5:8)
  call pa(y(1)); call pb(y(2)); call pa(y(3))
  y(4) = y(4)*ax*k
  call a_very_long_routine_name_that_fills_all_sixty_three_characters_(y(4))
end
