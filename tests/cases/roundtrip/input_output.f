C     Formats, implied DOs, partial reads and jumps on failure.
      PROGRAM MAIN
      DOUBLE PRECISION A(3,4)
      DO 10 J = 1, 4
      DO 10 I = 1, 3
   10 A(I,J) = 10*I + J
      CALL SHOW(A, 3, 4)
      CALL LOAD(A, 3)
      CALL SHOW(A, 3, 4)
      END

      SUBROUTINE SHOW(A, M, N)
      DOUBLE PRECISION A(M,*), TWICE
      WRITE (6,100) ((A(I,J), I = 1, M), J = 1, N)
      WRITE (*,110) (J, (A(I,J), I = 1, M, 2), J = N, 1, -1)
      WRITE (*,*) (I, TWICE(A(I,1)) + 1, I = 2, M), I
  100 FORMAT (1X, 5HA'S :, 3F6.1)
  110 FORMAT (I3,
     &        ' {', 2F6.1, '}')
      END

      DOUBLE PRECISION FUNCTION TWICE(X)
      DOUBLE PRECISION X
      TWICE = 2*X
      END

      SUBROUTINE LOAD(A, M)
      DOUBLE PRECISION A(M,*), X, Y
      CHARACTER*20 LINE
      LOGICAL OPENED
      OPEN (11, STATUS='SCRATCH')
      WRITE (11,'(A)') '2 1.5 2.5', '7.0,,9.0', '3 0.25', 'rubbish'
      REWIND 11
      READ (11,*) N, (A(I,1), I = 1, N)
      READ (11,*) (A(I,2), I = 1, M)
      READ (11,*) K, A(K,3)
      X = -1
      READ (11,*,ERR=20) Y
      PRINT *, 'not reached'
   20 READ (11,*,END=30) X
      PRINT *, 'not reached'
   30 BACKSPACE 11
      INQUIRE (11, OPENED=OPENED)
      CLOSE (11)
      LINE = '4.5 /'
      READ (LINE,*,IOSTAT=IOS) A(1,4), A(2,4)
      PRINT *, X, OPENED, IOS
      IF (IOS .NE. 0) STOP 'failed'
      END
