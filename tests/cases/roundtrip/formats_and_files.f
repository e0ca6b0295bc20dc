C     Input and output of every old kind: formats, implied loops, labels
C     for errors and ends, unformatted and internal files.
      PROGRAM FILES
      DOUBLE PRECISION A(2,3), T
      CHARACTER*12 WORD, LINE*30
      LOGICAL THERE
      DATA A /1, 2, 3, 4, 5, 6/
      OPEN (11, STATUS = 'SCRATCH', FORM = 'UNFORMATTED', ERR = 90)
      WRITE (11) ((A(I,J)*I, J = 1, 3), I = 1, 2)
      WRITE (11) 'TAIL'
      REWIND 11
      READ (11) A
      READ (11) WORD(1:4)
      READ (11, END = 10) T
      STOP 1
   10 INQUIRE (UNIT = 11, OPENED = THERE)
      CLOSE (11)
      WORD(5:) = '''S END'
      WRITE (LINE, '(I3, 1X, A)') 42, WORD
      READ (LINE, '(I3)', ERR = 90) N
      PRINT 100, N, THERE, LINE, (A(1,J), J = 3, 1, -1)
      WRITE (*, *) 'A LONG CONSTANT THAT GOES ON TO THE LAST COLUMN AND
     &BEYOND', INDEX(WORD, 'END'), WORD .LT. 'TAIM'
      STOP
   90 STOP 2
  100 FORMAT (1H , I4, L2, 3H(!), A/ (1P, 2D12.3))
      END
