function d = adjoin_wide_along(operator, d, options, varargin)
%ADJOIN_WIDE_ALONG OPERATOR(G, VARARGIN{:}) for each direction G of the wide array D.
%   OPTIONS holds the defaults of OPERATOR's further arguments, the last of which is a dimension.
extents = size(d);
leading = [find(extents(2:end) ~= 1, 1), 1];
options{end} = leading(1);
places = numel(options);
options(1:nargin - 3) = varargin;
dim = options{end};
% The interpreters have cases of their own for empty arrays, and in all but sums for a single element.
if numel(options) == places && isnumeric(dim) && isscalar(dim) && ~isempty(d) && ...
    (places == 1 || size(d, dim + 1) > 1)
  d = operator(d, options{1:end - 1}, dim + 1);
else
  each = cellfun(@(one) operator(one, varargin{:}), adjoin_wide_split(d, extents(1)), 'UniformOutput', false);
  d = adjoin_wide_joined(each, each{1});
end
end
