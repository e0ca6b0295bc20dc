function g = g_zeros(varargin)
% G_ZEROS  A zero tangent, from a size.
%   G = g_zeros(SZ) is zeros(SZ): rules get one direction at a time, and elsewhere a plain array stands for
%   the same derivative in every direction.
%
%   See also createZeroGradients, a_zeros, d_zeros_size.
g = zeros(varargin{:});
end
