! adjoin: -reverse -head 'f(y)/(x)'
! adjoin: -tangent -head 'f(y)/(x)'
! says: write its tangent 'dgeqrf_d'
subroutine f(x, y)
  double precision :: x(2, 2), y(2), work(8)
  integer :: info
  call dgeqrf(2, 2, x, 2, y, work, 8, info) ! error: not among the routines of BLAS and LAPACK that have rules
end subroutine f
