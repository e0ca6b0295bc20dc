function cost = gmm_looped(parameters, points, clusters)
% The same, a point and a cluster at a time.
[d, n] = size(points);
weights = parameters(1:clusters);
means = reshape(parameters(clusters + (1:d * clusters)), d, clusters);
factors = reshape(parameters(clusters + d * clusters + 1:end), [], clusters);
below = tril(true(d), -1);
Q = cell(1, clusters);
for k = 1:clusters
  Q{k} = diag(exp(factors(1:d, k)));
  Q{k}(below) = factors(d + 1:end, k);
end
cost = n * log_sum_exp(weights);
terms = zeros(clusters, 1);
for i = 1:n
  for k = 1:clusters
    scaled = Q{k} * (points(:, i) - means(:, k));
    terms(k) = weights(k) + sum(factors(1:d, k)) - 0.5 * (scaled' * scaled);
  end
  cost = cost - log_sum_exp(terms);
end
end

function s = log_sum_exp(v)
top = max(v);
s = top + log(sum(exp(v - top)));
end
