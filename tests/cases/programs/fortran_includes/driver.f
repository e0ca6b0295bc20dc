C     Nested includes are found through -I, and -D reaches the source.
      PROGRAM DRIVER
      USE EXPECTATIONS
      INCLUDE 'state.inc'
      DOUBLE PRECISION QB(N), J, JB
      COMMON /STATE_B/ QB
      Q = (/ 2, 3 /)
      WEIGHT = (/ 1, 10 /)
      JB = 1
      CALL COST_B(J, JB)
      CALL EXPECT_NEAR(QB, (/ 12D0, 270D0 /), 'qb')
      END
