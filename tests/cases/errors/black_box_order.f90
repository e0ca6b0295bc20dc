! adjoin: -reverse -head 'top(y)/(x)'
! says: declare it as SUBROUTINE solve_b(n, y, yb)
subroutine solve_b(y, yb, n) ! error: does not have the signature of the adjoint of 'solve'
  real(8) y(n), yb(n)
  yb = y*yb
end

subroutine top(n, x, y)
  real(8) x(n), y(n)
  y = x
  call solve(n, y)
end
