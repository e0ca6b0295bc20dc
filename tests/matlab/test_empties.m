function test_empties()
% A selection that turns out to be empty gives the interpreter's own result.
check_derivatives(@summary, {[1; 2; 3]});
end

function y = summary(x)
none = x(x > 9).';
y = x(1);
for result = {eig(none), cumtrapz(none), vecnorm(none), polyint(none), polyder(none), pinv(none), ...
              trapz(x([])), trapz(none(:), none(:)), cond(none), toeplitz(none), meshgrid(none, x), ...
              filter(none, 1, x)}
  y = [y; size(result{1}).' * x(2); result{1}(:)];
end
end
