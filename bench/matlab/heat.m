function misfit = heat(u, steps)
% Explicit steps of a nonlinear diffusion on a grid.
for step = 1:steps
  centre = u(2:end - 1, 2:end - 1);
  sides = u(1:end - 2, 2:end - 1) + u(3:end, 2:end - 1) + u(2:end - 1, 1:end - 2) + u(2:end - 1, 3:end);
  u(2:end - 1, 2:end - 1) = centre + 0.1 * (sides - 4 * centre) ./ (1 + centre .^ 2);
end
misfit = sum(u(:) .^ 2);
end
