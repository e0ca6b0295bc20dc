function expect_jacobian(expected, tolerance, f, varargin)
%EXPECT_JACOBIAN Hold both modes against a known Jacobian, and the vector mode too if F is a name.
%   The tolerance is relative to the largest entry.
drivers = {@admDiffFor, @admDiffRev, @admDiffVFor};
for k = 1:2 + ischar(f)
  J = drivers{k}(f, 1, varargin{:});
  if ~isequal(size(J), size(expected)) || ~all(abs(J(:) - expected(:)) <= tolerance * max(abs(expected(:))))
    error('%s gives %s, not %s', func2str(drivers{k}), mat2str(J, 9), mat2str(expected, 9));
  end
end
end
