! For check.c on up to 4 ranks, through the module mpi or, with -DF08, mpi_f08. Each external routine is a head.
#ifdef F08
#define BINDINGS mpi_f08
#define HANDLE(kind) type(kind)
#define SOURCE_OF(status) status%MPI_SOURCE
#else
#define BINDINGS mpi
#define HANDLE(kind) integer
#define SOURCE_OF(status) status(MPI_SOURCE)
#endif

module ring
  use BINDINGS
  implicit none
  type grid
    HANDLE(MPI_Comm) :: comm
    HANDLE(MPI_Datatype) :: row
    integer :: rank, size, left, right
  end type
contains
  subroutine open_grid(g)
    type(grid), intent(out) :: g
    integer :: ierr
    call MPI_Comm_size(MPI_COMM_WORLD, g%size, ierr)
    call MPI_Cart_create(MPI_COMM_WORLD, 1, [g%size], [.true.], .false., g%comm, ierr)
    call MPI_Comm_rank(g%comm, g%rank, ierr)
    call MPI_Cart_shift(g%comm, 0, 1, g%left, g%right, ierr)
    call MPI_Type_vector(2, 1, 6, MPI_DOUBLE_PRECISION, g%row, ierr)
    call MPI_Type_commit(g%row, ierr)
  end subroutine

  subroutine close_grid(g)
    type(grid), intent(inout) :: g
    integer :: ierr
    call MPI_Type_free(g%row, ierr)
    call MPI_Comm_free(g%comm, ierr)
  end subroutine

  subroutine exchange(g, u)
    type(grid), intent(in) :: g
    real(8), intent(inout), asynchronous :: u(0:, :)
    HANDLE(MPI_Request) :: requests(4)
    integer :: ierr
    call MPI_Irecv(u(0, 1), 1, g%row, g%left, 0, g%comm, requests(1), ierr)
    call MPI_Irecv(u(5, 1), 1, g%row, g%right, 1, g%comm, requests(2), ierr)
    call MPI_Isend(u(4, 1), 1, g%row, g%right, 0, g%comm, requests(3), ierr)
    call MPI_Isend(u(1, 1), 1, g%row, g%left, 1, g%comm, requests(4), ierr)
    call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE, ierr)
  end subroutine
end module

subroutine halos(x, y)
  use ring
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(8)
  real(8), allocatable :: u(:, :)
  real(8) :: top, dt
  type(grid) :: g
  integer :: step, ierr
  call open_grid(g)
  allocate (u(0:5, 2))
  u = 0
  u(1:4, :) = reshape(x, [4, 2])
  do step = 1, 10
    call exchange(g, u)
    top = maxval(u(1:4, :))
    call MPI_Allreduce(MPI_IN_PLACE, top, 1, MPI_DOUBLE_PRECISION, MPI_MAX, g%comm, ierr)
    dt = 0.2d0/top
    u(1:4, :) = u(1:4, :) + dt*u(1:4, :)*(u(0:3, :) - 2*u(1:4, :) + u(2:5, :))
  end do
  y = reshape(u(1:4, :), [8])
  call close_grid(g)
end subroutine

subroutine sections(x, y)
  use BINDINGS
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(8)
  real(8), allocatable :: whole(:)
  real(8) :: a(2, 4), got(2)
  complex(8) :: z
  character(5) :: word
#ifdef F08
  type(MPI_Status) :: status
#else
  integer :: status(MPI_STATUS_SIZE)
#endif
  HANDLE(MPI_Request) :: requests(2)
  integer :: rank, size, ierr, i, which, root
  logical :: is_done
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call MPI_Comm_size(MPI_COMM_WORLD, size, ierr)
  root = size - 1
  call MPI_Bcast(root, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
  a = reshape(x**2, [2, 4])
  call MPI_Sendrecv(a(1, :), 4, MPI_DOUBLE_PRECISION, mod(rank + 1, size), 0, a(2, :), 4, MPI_DOUBLE_PRECISION, &
                    MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, status, ierr)
  y = reshape(a, [8])*x*(1 + SOURCE_OF(status))
  call MPI_Sendrecv('hello', 5, MPI_CHARACTER, rank, 1, word, 5, MPI_CHARACTER, rank, MPI_ANY_TAG, MPI_COMM_WORLD, &
                    MPI_STATUS_IGNORE, ierr)
  if (word /= 'hello') y = 0
  do i = 1, 2
    call MPI_Irecv(got(i), 1, MPI_REAL8, MPI_ANY_SOURCE, 1 + i, MPI_COMM_WORLD, requests(i), ierr)
    call MPI_Send(x(i)*y(i), 1, MPI_REAL8, mod(rank + 1, size), 1 + i, MPI_COMM_WORLD, ierr)
  end do
  call MPI_Waitany(2, requests, which, status, ierr)
  y(which) = y(which) + got(which)**2
  is_done = .false.
  do while (.not. is_done)
    call MPI_Test(requests(3 - which), is_done, status, ierr)
  end do
  y(3 - which) = y(3 - which) + got(3 - which)**2
  allocate (whole(merge(2*size, 0, rank == root)))
  call MPI_Gather(y(3:4), 2, MPI_REAL8, whole, 2, MPI_REAL8, root, MPI_COMM_WORLD, ierr)
  whole = sin(whole(2*size*merge(1, 0, rank == root):1:-1))
  call MPI_Scatter(sendbuf=whole, sendcount=2, sendtype=MPI_REAL8, recvbuf=y(5:8:2), recvcount=2, recvtype=MPI_REAL8, &
                   comm=MPI_COMM_WORLD, root=root, ierror=ierr)
  z = cmplx(x(7), x(8), 8)
  call MPI_Allreduce(MPI_IN_PLACE, z, 1, MPI_DOUBLE_COMPLEX, MPI_PROD, MPI_COMM_WORLD, ierr)
  y(8) = real(z)*aimag(z) + ierr
end subroutine
