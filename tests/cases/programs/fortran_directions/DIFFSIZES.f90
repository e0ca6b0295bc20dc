module diffsizes
  ! nbdirsmax = 7
  integer, parameter :: NBDirsMax = 3
end module diffsizes
