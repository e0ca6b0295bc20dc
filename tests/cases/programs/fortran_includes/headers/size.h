      INTEGER N
      PARAMETER (N = 2)
