! Shallow water on a rotating, doubly periodic plane, and the cost that 4D-Var minimises. Each rank has a tile.
module shallow_water
  use mpi_f08
  use netcdf
  implicit none

  integer, parameter :: dp = kind(1d0), height = 1, east = 2, north = 3
  integer, parameter :: steps_between_observations = 10
  real(dp), parameter :: gravity = 1, coriolis = 0.1_dp, viscosity = 0.2_dp, dt = 0.2_dp, background_weight = 1e-2_dp

  type tile
    integer :: nx, ny, offset(2)    ! its size, and where it starts in the whole grid
    integer :: neighbours(4)        ! west, east, south and north
    type(MPI_Comm) :: comm
    type(MPI_Datatype) :: edges(2)  ! a column and a row of all three fields
  end type

contains

  subroutine open_tile(t, n)
    type(tile), intent(out) :: t
    integer, intent(in) :: n
    integer :: ranks, rank, dims(2), place(2), ends(2), whole(3), axis
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)
    dims = 0
    call MPI_Dims_create(ranks, 2, dims)
    dims = dims([2, 1])
    call MPI_Cart_create(MPI_COMM_WORLD, 2, dims, [.true., .true.], .false., t%comm)
    call MPI_Comm_rank(t%comm, rank)
    call MPI_Cart_coords(t%comm, rank, 2, place)
    t%offset = n*place/dims
    ends = n*(place + 1)/dims
    t%nx = ends(1) - t%offset(1)
    t%ny = ends(2) - t%offset(2)
    whole = [t%nx + 2, t%ny + 2, 3]
    do axis = 1, 2
      call MPI_Cart_shift(t%comm, axis - 1, 1, t%neighbours(2*axis - 1), t%neighbours(2*axis))
      call MPI_Type_create_subarray(3, whole, merge([1, t%ny, 3], [t%nx, 1, 3], axis == 1), [0, 0, 0], &
                                    MPI_ORDER_FORTRAN, MPI_DOUBLE_PRECISION, t%edges(axis))
      call MPI_Type_commit(t%edges(axis))
    end do
  end subroutine

  subroutine exchange_halos(t, q)
    type(tile), intent(in) :: t
    real(dp), intent(inout), asynchronous :: q(0:t%nx + 1, 0:t%ny + 1, 3)
    type(MPI_Request) :: requests(8)
    call MPI_Irecv(q(0, 1, 1), 1, t%edges(1), t%neighbours(1), 1, t%comm, requests(1))
    call MPI_Irecv(q(t%nx + 1, 1, 1), 1, t%edges(1), t%neighbours(2), 2, t%comm, requests(2))
    call MPI_Irecv(q(1, 0, 1), 1, t%edges(2), t%neighbours(3), 3, t%comm, requests(3))
    call MPI_Irecv(q(1, t%ny + 1, 1), 1, t%edges(2), t%neighbours(4), 4, t%comm, requests(4))
    call MPI_Isend(q(t%nx, 1, 1), 1, t%edges(1), t%neighbours(2), 1, t%comm, requests(5))
    call MPI_Isend(q(1, 1, 1), 1, t%edges(1), t%neighbours(1), 2, t%comm, requests(6))
    call MPI_Isend(q(1, t%ny, 1), 1, t%edges(2), t%neighbours(4), 3, t%comm, requests(7))
    call MPI_Isend(q(1, 1, 1), 1, t%edges(2), t%neighbours(3), 4, t%comm, requests(8))
    call MPI_Waitall(8, requests, MPI_STATUSES_IGNORE)
  end subroutine

  ! Centred differences on cells of size 1. The viscosity keeps Euler's method stable.
  subroutine advance(t, q, change)
    type(tile), intent(in) :: t
    real(dp), intent(inout) :: q(0:t%nx + 1, 0:t%ny + 1, 3)
    real(dp), intent(out) :: change(t%nx, t%ny, 3)
    real(dp) :: h, u, v, hx, hy, ux, uy, vx, vy
    integer :: i, j, k
    call exchange_halos(t, q)
    do j = 1, t%ny
      do i = 1, t%nx
        h = q(i, j, height)
        u = q(i, j, east)
        v = q(i, j, north)
        hx = (q(i + 1, j, height) - q(i - 1, j, height))/2
        hy = (q(i, j + 1, height) - q(i, j - 1, height))/2
        ux = (q(i + 1, j, east) - q(i - 1, j, east))/2
        uy = (q(i, j + 1, east) - q(i, j - 1, east))/2
        vx = (q(i + 1, j, north) - q(i - 1, j, north))/2
        vy = (q(i, j + 1, north) - q(i, j - 1, north))/2
        change(i, j, height) = -u*hx - v*hy - h*(ux + vy)
        change(i, j, east) = -u*ux - v*uy + coriolis*v - gravity*hx
        change(i, j, north) = -u*vx - v*vy - coriolis*u - gravity*hy
      end do
    end do
    do k = 1, 3
      do j = 1, t%ny
        do i = 1, t%nx
          change(i, j, k) = change(i, j, k) + viscosity*(q(i + 1, j, k) + q(i - 1, j, k) + q(i, j + 1, k) &
                                                         + q(i, j - 1, k) - 4*q(i, j, k))
        end do
      end do
    end do
    q(1:t%nx, 1:t%ny, :) = q(1:t%nx, 1:t%ny, :) + dt*change
  end subroutine

  subroutine check(status)
    integer, intent(in) :: status
    if (status == nf90_noerr) return
    print '(a)', trim(nf90_strerror(status))
    call MPI_Abort(MPI_COMM_WORLD, 1)
  end subroutine

  ! How far a start is from still water, and its run from the heights in an open file. Every rank gets the sum.
  subroutine cost(t, steps, file, start, total)
    type(tile), intent(in) :: t
    integer, intent(in) :: steps, file
    real(dp), intent(in) :: start(t%nx, t%ny, 3)
    real(dp), intent(out) :: total
    real(dp), allocatable :: q(:, :, :), change(:, :, :), observed(:, :)
    real(dp) :: own
    integer :: step, heights
    allocate (q(0:t%nx + 1, 0:t%ny + 1, 3), change(t%nx, t%ny, 3), observed(t%nx, t%ny))
    call check(nf90_inq_varid(file, 'height', heights))
    q = 0
    q(1:t%nx, 1:t%ny, :) = start
    own = background_weight*(sum((start(:, :, height) - 1)**2) + sum(start(:, :, east:north)**2))/2
    do step = 1, steps
      call advance(t, q, change)
      if (mod(step, steps_between_observations) == 0) then
        call check(nf90_get_var(file, heights, observed, start=[t%offset + 1, step/steps_between_observations]))
        own = own + sum((q(1:t%nx, 1:t%ny, height) - observed)**2)/2
      end if
    end do
    call MPI_Allreduce(own, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, t%comm)
  end subroutine

end module
