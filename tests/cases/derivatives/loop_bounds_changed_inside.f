*     DO bounds are fixed on entry though the body changes them; some
*     variables are named as keywords; also in the other language.
      subroutine top(x, y)
      implicit none
      double precision x(8), y(4), real, if(2), end, call
      integer i, n, do, step
      n = 6
      step = 2
      real = x(1)
      do i = 1, n, step         ! three trips
         n = n - 1
         step = step + 1
         real = sin(real)*x(n) + x(step)
      end do
      if(1) = real*x(i)
      if(2) = x(8)
      if (if(1) .gt. 1) if(2) = if(2)*if(1)
      end = 4*x(2)
      do = 0
      do 10, while (end .gt. 0.7d0)
         end = end/(1.3d0 + 0.1d0*x(3))
         do = do + 1
   10 continue
      call = end*do
      do i = do, 1, -step
         call = call*x(4) + i
      enddo
      y(1) = if(1); y(2) = if(2)
      y(3) = call
      y(4) = real**n/10
      end
