C     Statement functions call each other, read arrays and COMMON, and
C     convert their results.
      SUBROUTINE TOP(X, Y)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION X(8), Y(4), U(6)
      LOGICAL INSIDE
      COMMON /MESH/ H
      IDX(I, J) = I + 3*(J - 1)
      NCELL(Z) = 2*Z
      INSIDE(I) = I .GE. 1 .AND. I .LE. 3
      SQ(A) = A*A
      GRAD(I, J) = (U(IDX(I + 1, J)) - U(IDX(I, J)))/H
      ENERGY(J) = SQ(GRAD(1, J)) + SQ(SQ(GRAD(2, J)))
      WIDTH() = 2*H
      H = 1 + X(7)
      DO 10 I = 1, 6
   10 U(I) = X(I)
      DO 20 J = 1, 2
         U(IDX(2, J)) = ENERGY(3 - J) + SQ(X(8))
         H = SQRT(WIDTH())
   20 Y(J) = ENERGY(J)
      Y(3) = U(2)*NCELL(X(8))
      Y(4) = H
      IF (INSIDE(NCELL(X(1)))) Y(4) = H*U(NCELL(X(1)))
      END
