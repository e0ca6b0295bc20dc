! adjoin: -reverse -head 'f(y)/(x)'
! adjoin: -reverse -head 'g(y)/(x)'
! says: 'mpi_in_place' is passed on
subroutine add_up(terms, sums)
  include 'mpif.h'
  real(8) :: terms, sums
  call MPI_Allreduce(terms, sums, 1, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, ierr)
end subroutine

subroutine f(x, y)
  include 'mpif.h'
  real(8) :: x, y
  y = x
  call add_up(MPI_IN_PLACE, y)
end subroutine

subroutine g(x, y)
  use mpi
  real(8) :: x, y
  y = x
  call add_up(MPI_IN_PLACE, y)
end subroutine
