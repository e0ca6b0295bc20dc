      FUNCTION CUBE(V)
      USE PRECISIONS
      REAL(WP) CUBE, V
      CUBE = V**3
      END
