C     Takes square roots of t until it is at most 2.
      DOUBLE PRECISION FUNCTION G(t)
      IMPLICIT NONE
      DOUBLE PRECISION t
      G = t
      DO WHILE (G .GT. 2)
         G = SQRT(G)
      END DO
      END
