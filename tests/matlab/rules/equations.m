function cases = equations()
A = [4, 1, 0; 1, 5, 2; 0, 2, 6];
cases = {
  {'fzero', @(p) fzero(@(x) x * exp(p(1) * x) - p(2), [0, 3]), {[0.5, 2]}, 'hessian', true}
  {'fsolve optimset', @(p) fsolve(@(x) x .^ 3 + flip(x) - p, [1, 2], optimset('TolFun', 1e-15, 'TolX', 1e-15)), ...
   {[3, 9]}, 'tolerance', 1e-5}
  {'pcg gmres bicgstab bicg cgs qmr tfqmr', @(s, b) iterated(A + s * eye(3), b), {0.5, [1; 2; 4]}}
};
end

function x = iterated(A, b)
x = [pcg(A, b, 1e-13), gmres(A, b, [], 1e-13, 3), bicgstab(A, b, 1e-13, 9), bicg(A, b, 1e-13, 9), ...
     cgs(A, b, 1e-13, 9), qmr(A, b, 1e-13, 9), tfqmr(A, b, 1e-13, 9)];
end
