submodule (physics) physics_body
contains
  module procedure flux
    flux = gain*u**2
  end procedure
end submodule
