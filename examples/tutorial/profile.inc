C     The heights of a profile, and the least that has a logarithm.
      INTEGER n
      PARAMETER (n = 4)
      DOUBLE PRECISION z(n), least
      COMMON /profile/ z, least
