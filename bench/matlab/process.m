function cost = process(p, t, y)
% The negative log-likelihood of a Gaussian process.
K = p(1)^2 * exp(-(t - t') .^ 2 / (2 * p(2)^2)) + p(3)^2 * eye(numel(t));
R = chol(K);
z = R' \ y;
cost = 0.5 * (z' * z) + sum(log(diag(R)));
end
