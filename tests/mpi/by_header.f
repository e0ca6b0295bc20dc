C     For check.c on up to 4 ranks, through mpif.h. The work array is in
C     COMMON, which MPI is known to leave alone.
      subroutine legacy(x, y)
      implicit none
      include 'mpif.h'
      double precision x(8), y(8), work(0:9), total
      integer rank, size, ierr, i, step, counts(4), starts(4), request
      integer status(MPI_STATUS_SIZE)
      common /state/ work
      data counts /2, 1, 0, 3/, starts /0, 2, 3, 4/
      do 10 i = 1, 8
        work(i) = x(i)
   10 continue
      do 30 step = 1, 9
        call MPI_COMM_RANK(MPI_COMM_WORLD, rank, ierr)
        call MPI_COMM_SIZE(MPI_COMM_WORLD, size, ierr)
        call MPI_IRECV(work(0), 1, MPI_DOUBLE_PRECISION,
     &    mod(rank + size - 1, size), step, MPI_COMM_WORLD, request,
     &    ierr)
        call MPI_SEND(work(8), 1, MPI_DOUBLE_PRECISION,
     &    mod(rank + 1, size), step, MPI_COMM_WORLD, ierr)
        call MPI_WAIT(request, status, ierr)
        do 20 i = 8, 1, -1
          work(i) = work(i) + 0.1d0*work(i)*(work(i - 1) - work(i))
   20   continue
        call MPI_BARRIER(MPI_COMM_WORLD, ierr)
   30 continue
      do 40 i = 1, 8
        y(i) = work(i)*status(MPI_TAG)
   40 continue
      call MPI_ALLGATHERV(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, y, counts,
     &  starts, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, ierr)
      total = 0
      call MPI_REDUCE(work(3), total, 1, MPI_DOUBLE_PRECISION, MPI_SUM,
     &  0, MPI_COMM_WORLD, ierr)
      y(8) = y(8)*total
      end
