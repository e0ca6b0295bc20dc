function compliance = elastic_bar(stiffness)
% A sparse stiffness matrix from triplets, and a solve with it.
n = numel(stiffness);
left = (1:n)'; right = left + 1;
K = sparse([left; right; left; right], [left; right; right; left], [stiffness; stiffness; -stiffness; -stiffness]);
load = ones(n, 1) / n;
compliance = load' * (K(2:end, 2:end) \ load);
end
