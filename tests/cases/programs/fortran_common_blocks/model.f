      SUBROUTINE STEP
      DOUBLE PRECISION U, V, W, Z
      COMMON /BLK/ U(2), V, W, K
      COMMON Z
      W = U(1)*U(2)*V*K
      Z = Z*W
      END
