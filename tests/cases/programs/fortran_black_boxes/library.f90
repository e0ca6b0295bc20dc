! The black boxes and their derivatives, none of which adjoin is given.
subroutine smooth(n, u, c)
  real(8) u(n), c
  u = sin(u) + c*sum(u)/n
end
subroutine smooth_d(n, u, ud, c)
  real(8) u(n), ud(n), c
  ud = cos(u)*ud + c*sum(ud)/n
  call smooth(n, u, c)
end
subroutine smooth_b(n, u, ub, c)
  real(8) u(n), ub(n), c
  ub = cos(u)*ub + c*sum(ub)/n
  u = -1
end

subroutine pair(a, b)
  real(8) a(2), b(2)
  a = cos(a*b)
  b = b + a
end
subroutine pair_d(a, ad, b, bd)
  real(8) a(2), ad(2), b(2), bd(2)
  ad = -sin(a*b)*(ad*b + a*bd)
  bd = bd + ad
  call pair(a, b)
end
subroutine pair_b(a, ab, b, bb)
  real(8) a(2), ab(2), b(2), bb(2)
  ab = -sin(a*b)*(ab + bb)
  bb = bb + a*ab
  ab = b*ab
end
subroutine pair_dv(a, ad, b, bd, nbdirs)
  real(8) a(2), ad(2, 2), b(2), bd(2, 2)
  do k = 1, nbdirs
    ad(k, :) = -sin(a*b)*(ad(k, :)*b + a*bd(k, :))
    bd(k, :) = bd(k, :) + ad(k, :)
  end do
  call pair(a, b)
end
subroutine pair_bv(a, ab, b, bb, nbdirs)
  real(8) a(2), ab(2, 2), b(2), bb(2, 2)
  do k = 1, nbdirs
    call pair_b(a, ab(k, :), b, bb(k, :))
  end do
end

real(8) function energy(n, u)
  real(8) u(n)
  energy = sum(u**2)
end
real(8) function energy_d(n, u, ud, energy)
  real(8) u(n), ud(n), energy
  energy = sum(u**2)
  energy_d = 2*sum(u*ud)
end
subroutine energy_b(n, u, ub, energyb)
  real(8) u(n), ub(n), energyb
  ub = ub + 2*u*energyb
end
subroutine energy_dv(n, u, ud, energy, energyd, nbdirs)
  real(8) u(n), ud(2, n), energy, energyd(2)
  energy = sum(u**2)
  energyd(:nbdirs) = 2*matmul(ud(:nbdirs, :), u)
end
subroutine energy_bv(n, u, ub, energyb, nbdirs)
  real(8) u(n), ub(2, n), energyb(2)
  do k = 1, nbdirs
    ub(k, :) = ub(k, :) + 2*u*energyb(k)
  end do
end

real(8) function factor(first, second, third)
  character(*) first, second, third
  factor = (iachar(first) - 47)*(iachar(second(1:1)) - 45)*len(first)*len(second)*len(third)/100d0
end
subroutine named(first, second, third, a, b)
  character(*) first, second, third
  real(8) a, b, factor
  b = factor(first, second, third)*a**2
end
subroutine named_d(first, second, third, a, ad, b, bd)
  character(*) first, second, third
  real(8) a, ad, b, bd, factor
  bd = 2*factor(first, second, third)*a*ad
  call named(first, second, third, a, b)
end
subroutine named_b(first, second, third, a, ab, b, bb)
  character(*) first, second, third
  real(8) a, ab, b, bb, factor
  ab = ab + 2*factor(first, second, third)*a*bb
  bb = 0
end

subroutine load(a)
  real(8) a(2)
  a = 0.5d0
end

subroutine mix(a, b)
  real(8) a, b, unused, state(2)
  common /work/ unused, state
  b = product(state)
  state = sin(state*a)
end
subroutine mix_d(a, ad, b, bd)
  real(8) a, ad, b, bd, unused, state(2), stated(2)
  common /work/ unused, state
  common /work_d/ stated
  bd = state(1)*stated(2) + state(2)*stated(1)
  stated = cos(state*a)*(stated*a + state*ad)
  call mix(a, b)
end
subroutine mix_b(a, ab, b, bb)
  real(8) a, ab, b, bb, unused, state(2), stateb(2)
  common /work/ unused, state
  common /work_b/ stateb
  ab = ab + sum(cos(state*a)*state*stateb)
  stateb = cos(state*a)*a*stateb + bb*state(2:1:-1)
  bb = 0
end

subroutine put(a)
  real(8) a, kept
  common /hidden/ kept
  kept = 2*a
end
subroutine put_d(a, ad)
  real(8) a, ad, keptd
  common /hidden_d/ keptd
  keptd = 2*ad
  call put(a)
end
subroutine put_b(a, ab)
  real(8) a, ab, keptb
  common /hidden_b/ keptb
  ab = ab + 2*keptb
end
subroutine get(a)
  real(8) a, kept
  common /hidden/ kept
  a = kept
end
subroutine get_d(a, ad)
  real(8) a, ad, keptd
  common /hidden_d/ keptd
  ad = keptd
  call get(a)
end
subroutine get_b(a, ab)
  real(8) a, ab, keptb
  common /hidden_b/ keptb
  keptb = ab
  ab = 0
end

subroutine shaped(a)
  real(8) a(:, :)
  a(:, 2) = a(:, 2)*a(:, 1)
end
subroutine shaped_d(a, ad)
  real(8) a(:, :), ad(:, :)
  ad(:, 2) = ad(:, 2)*a(:, 1) + a(:, 2)*ad(:, 1)
  a(:, 2) = a(:, 2)*a(:, 1)
end
subroutine shaped_b(a, ab)
  real(8) a(:, :), ab(:, :)
  ab(:, 1) = ab(:, 1) + a(:, 2)*ab(:, 2)
  ab(:, 2) = a(:, 1)*ab(:, 2)
end

subroutine cube(a)
  real(8) a
  a = a**3
end
subroutine cube_d(a, ad)
  real(8) a, ad
  ad = 3*a**2*ad
  a = a**3
end
subroutine cube_fwd(a)
  real(8) a, old
  common /cube_stack/ old
  old = a
  a = a**3
end
subroutine cube_bwd(a, ab)
  real(8) a, ab, old
  common /cube_stack/ old
  a = old
  ab = 3*a**2*ab
end

subroutine calm()
  logical is_strong
  common /settings/ is_strong
  is_strong = .false.
end

subroutine bend(a)
  real(8) a
  a = atan(a)
end
subroutine bend_d(a, ad)
  real(8) a, ad
  ad = ad/(1 + a**2)
  a = atan(a)
end
subroutine bend_b(a, ab)
  real(8) a, ab
  ab = ab/(1 + a**2)
end
