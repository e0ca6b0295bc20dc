! lake_diff is a whole copy of lake, with its own storage and the derivatives. A passive module is shared.
program driver
  use expectations
  use units
  use lake_diff
  use lake, only: original_steps => steps
  implicit none

  day = 2
  call set_up(2, 4d0)
  level = [1, 2]; rate = 0.5d0
  call evaporate()
  call expect_near(level, [0.75d0, 1d0], 'level')
  call expect(steps == 1 .and. original_steps == 0, 'the copy has its own variables')

  level = [1, 3]
  levelb = [1d0, 10d0]
  rateb = 99
  call evaporate_b()
  call expect_near(levelb, [0.5d0, -5d0], 'levelb')
  call expect_near(rateb, -45.5d0, 'rateb')
end program
