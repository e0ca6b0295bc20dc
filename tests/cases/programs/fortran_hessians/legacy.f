      DOUBLE PRECISION FUNCTION CUBES(N, X)
      DOUBLE PRECISION X(*), W
      COMMON /WORK/ W
      CUBES = 0
      DO 10 I = 1, N
         W = X(I)*X(I)
         CUBES = CUBES + W*X(I)
   10 CONTINUE
      END
