! A twin experiment: observes the heights of one run, and then finds its start again from still water.
!
!     mpirun -np 4 ./assimilate [CELLS [STEPS [ITERATIONS]]]
!
! It writes observations.nc, and the first gradient to gradient.txt.
program assimilate
  use shallow_water_diff
  implicit none
  type(tile) :: t
  real(dp), allocatable :: truth(:, :, :), start(:, :, :), gradient(:, :, :), last_gradient(:, :, :), move(:, :, :)
  real(dp) :: total, length, fastest(2) = huge(1.0_dp)
  integer :: n, steps, rank, file, iteration

  call MPI_Init()
  n = argument(1, 48)
  steps = argument(2, 80)
  call open_tile(t, n)
  call MPI_Comm_rank(t%comm, rank)
  allocate (truth(t%nx, t%ny, 3), start(t%nx, t%ny, 3), gradient(t%nx, t%ny, 3))
  call observe()
  call check(nf90_open('observations.nc', nf90_nowrite, file))

  start = 0
  start(:, :, height) = 1
  call find_gradient()
  call write_gradient()
  call check_gradient()
  ! Steepest descent, with the step of Barzilai and Borwein.
  length = 0.1_dp
  do iteration = 1, argument(3, 30)
    last_gradient = gradient
    move = -length*gradient
    start = start + move
    call find_gradient()
    length = dot(move, gradient - last_gradient)/dot(gradient - last_gradient, gradient - last_gradient)
  end do
  total = cost_at(start)
  length = sqrt(dot(start - truth, start - truth))
  if (rank == 0) print '(a, es10.3, a, es10.3)', 'last cost', total, ', distance from the true start', length
  if (rank == 0) print '(a, es10.3, a, es10.3)', 'seconds for a cost', fastest(1), ', for a gradient', fastest(2)
  call check(nf90_close(file))
  call MPI_Finalize()

contains

  integer function argument(position, default) result(value)
    integer, intent(in) :: position, default
    character(32) :: text
    value = default
    call get_command_argument(position, text)
    if (text /= '') read (text, *) value
  end function

  real(dp) function dot(a, b) result(value)
    real(dp), intent(in) :: a(:, :, :), b(:, :, :)
    value = sum(a*b)
    call MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_DOUBLE_PRECISION, MPI_SUM, t%comm)
  end function

  real(dp) function cost_at(point) result(value)
    real(dp), intent(in) :: point(:, :, :)
    real(dp) :: began
    began = MPI_Wtime()
    call cost(t, steps, file, point, value)
    fastest(1) = min(fastest(1), MPI_Wtime() - began)
  end function

  ! Every rank holds the same cost, so only one of them seeds it.
  subroutine find_gradient()
    real(dp) :: seed, began
    seed = merge(1, 0, rank == 0)
    gradient = 0
    began = MPI_Wtime()
    call cost_b(t, steps, file, start, gradient, total, seed)
    call MPI_Barrier(t%comm)
    fastest(2) = min(fastest(2), MPI_Wtime() - began)
  end subroutine

  subroutine check_gradient()
    real(dp), parameter :: h = 1e-4_dp
    real(dp) :: ratio
    total = cost_at(start)
    ratio = (cost_at(start + h*gradient) - cost_at(start - h*gradient))/(2*h*dot(gradient, gradient))
    if (rank == 0) print '(a, es10.3, a, f11.8)', 'first cost', total, ', differences over gradient', ratio
  end subroutine

  ! Rank 0 gets the field on the whole grid.
  function gathered(field) result(whole)
    real(dp), intent(in) :: field(:, :)
    real(dp), allocatable :: whole(:, :), own(:, :)
    allocate (own(n, n), whole(n, n), source=0.0_dp)
    own(t%offset(1) + 1:t%offset(1) + t%nx, t%offset(2) + 1:t%offset(2) + t%ny) = field
    call MPI_Reduce(own, whole, n*n, MPI_DOUBLE_PRECISION, MPI_SUM, 0, t%comm)
  end function

  subroutine write_gradient()
    real(dp), allocatable :: whole(:, :)
    integer :: unit, k
    if (rank == 0) open (newunit=unit, file='gradient.txt', status='replace')
    do k = 1, 3
      whole = gathered(gradient(:, :, k))
      if (rank == 0) write (unit, '(es25.16e3)') whole
    end do
    if (rank == 0) close (unit)
  end subroutine

  ! The true start is a mound of water, off centre.
  subroutine observe()
    real(dp), allocatable :: q(:, :, :), change(:, :, :), whole(:, :)
    integer :: i, j, step, dimensions(3), heights
    truth = 0
    do concurrent(i=1:t%nx, j=1:t%ny)
      truth(i, j, height) = 1 + 0.2_dp*exp(-sum((t%offset + [i, j] - [0.4_dp, 0.55_dp]*n)**2)/(0.15_dp*n)**2)
    end do
    if (rank == 0) then
      call check(nf90_create('observations.nc', nf90_clobber, file))
      call check(nf90_def_dim(file, 'x', n, dimensions(1)))
      call check(nf90_def_dim(file, 'y', n, dimensions(2)))
      call check(nf90_def_dim(file, 'time', nf90_unlimited, dimensions(3)))
      call check(nf90_def_var(file, 'height', nf90_double, dimensions, heights))
      call check(nf90_enddef(file))
    end if
    allocate (q(0:t%nx + 1, 0:t%ny + 1, 3), change(t%nx, t%ny, 3), source=0.0_dp)
    q(1:t%nx, 1:t%ny, :) = truth
    do step = 1, steps
      call advance(t, q, change)
      if (mod(step, steps_between_observations) /= 0) cycle
      whole = gathered(q(1:t%nx, 1:t%ny, height))
      if (rank == 0) call check(nf90_put_var(file, heights, whole, start=[1, 1, step/steps_between_observations]))
    end do
    if (rank == 0) call check(nf90_close(file))
    call MPI_Barrier(t%comm)
  end subroutine

end program
