function cost = gmm(parameters, points, clusters)
% The negative log-likelihood of a Gaussian mixture, vectorised over the points.
[d, n] = size(points);
weights = parameters(1:clusters);
means = reshape(parameters(clusters + (1:d * clusters)), d, clusters);
factors = reshape(parameters(clusters + d * clusters + 1:end), [], clusters);
below = tril(true(d), -1);
terms = zeros(clusters, n);
for k = 1:clusters
  Q = diag(exp(factors(1:d, k)));
  Q(below) = factors(d + 1:end, k);
  terms(k, :) = weights(k) + sum(factors(1:d, k)) - 0.5 * sum((Q * (points - means(:, k))) .^ 2, 1);
end
cost = n * log_sum_exp(weights) - sum(log_sum_exp(terms));
end

function s = log_sum_exp(v)
top = max(v, [], 1);
s = top + log(sum(exp(v - top), 1));
end
