function cases = equations()
A = [4, 1, 0; 1, 5, 2; 0, 2, 6];
cases = {
  {'fzero', @(p) fzero(@(x) x * exp(p(1) * x) - p(2), [0, 3]), {[0.5, 2]}, 'hessian', true}
  {'fsolve optimset', @(p) fsolve(@(x) x .^ 3 + flip(x) - p, [1, 2], optimset('TolFun', 1e-15)), ...
   {[3, 9]}, 'tolerance', 1e-5}
  {'pcg gmres bicgstab bicg cgs qmr tfqmr', @(s, b) iterated(A + s * eye(3), b), {0.5, [1; 2; 4]}}
  % These are refused only where their derivatives are needed.
  {'fminbnd fminsearch fminunc sqp qp lsqnonneg pqpnonneg glpk', @(p) p * round(minima(p)), {2}}
};
end

function x = minima(p)
bowl = @(x) (x - p) ^ 2;
x = [fminbnd(bowl, 0, 3), fminsearch(bowl, 2), fminunc(bowl, 0), sqp(0, bowl), qp(0, 1, -p), ...
     lsqnonneg(1, p), pqpnonneg(1, -p), glpk(1, 1, p, 0, 9, 'L')];
end

% Asking for the flag keeps them quiet.
function x = iterated(A, b)
x = zeros(3, 7);
[x(:, 1), ~] = pcg(A, b, 1e-13);
[x(:, 2), ~] = gmres(A, b, [], 1e-13, 3);
[x(:, 3), ~] = bicgstab(A, b, 1e-13, 9);
[x(:, 4), ~] = bicg(A, b, 1e-13, 9);
[x(:, 5), ~] = cgs(A, b, 1e-13, 9);
[x(:, 6), ~] = qmr(A, b, 1e-13, 9);
[x(:, 7), ~] = tfqmr(A, b, 1e-13, 9);
end
