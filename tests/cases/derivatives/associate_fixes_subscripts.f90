! ASSOCIATE fixes its subscripts and values on entry, keeps a whole array's bounds, and nests over components.
subroutine top(x, y)
  implicit none
  real(8), intent(in) :: x(8)
  real(8), intent(out) :: y(4)
  type patch
    real(8) :: leaf(0:2), soil
  end type
  type(patch) :: land(2)
  integer :: k
  land = [patch(x(1:3), x(4)), patch(x(5:7), x(8))]
  k = 1
  associate (here => land(k), soils => land%soil, before => land(2)%leaf*x(1))
    k = 2
    associate (leaf => here%leaf, part => here%leaf(1:), there => land(k)%leaf(k))
      leaf(0) = leaf(0)*part(1)*there
      there = sin(there*soils(1))
      soils = soils*part
      associate (there => (there))
        land(2)%leaf = there*before
        y(4) = there*land(2)%leaf(2)
      end associate
    end associate
    y(1:3) = here%leaf*soils(k) + before**2
  end associate
end subroutine
