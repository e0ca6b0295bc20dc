function energy(body) bind(c, name='kinetic_energy')
  use, intrinsic :: iso_c_binding
  implicit none
  type, bind(c) :: particle
    real(c_double) :: mass, velocity(2)
  end type
  type(particle), intent(in) :: body
  real(c_double) :: energy
  energy = body%mass*sum(body%velocity**2)/2
end function

subroutine accelerate(n, v, factor)
  implicit none
  integer :: n
  real(8) :: v(n), factor
  v = v*factor
end subroutine
