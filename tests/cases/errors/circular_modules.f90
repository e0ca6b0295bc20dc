! adjoin: -p
! says: 'sea'
module sea
  use air
end module

module air
  use sea
end module
