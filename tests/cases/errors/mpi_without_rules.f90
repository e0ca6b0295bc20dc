! adjoin: -reverse -head 'f(y)/(x)'
subroutine f(x, y, blocks)
  use mpi
  real(8) :: x(4), y(4), got
  integer :: blocks, request, ierr
  call MPI_Iallreduce(x, y, 1, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, request, ierr) ! error: 'mpi_iallreduce', which is not
  call MPI_Send(x, 1, MPI_REAL8, 0, 0, MPI_COMM_WORLD, ierr)
  call MPI_Recv(got, 1, MPI_REAL8, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
  call MPI_Send(MPI_BOTTOM, 1, blocks, 0, 0, MPI_COMM_WORLD, ierr) ! error: cannot with these arguments
  y(2) = got
end subroutine
