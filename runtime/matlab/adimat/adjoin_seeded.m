function derivatives = adjoin_seeded(seed, values)
% ADJOIN_SEEDED  Derivatives for a cell of values, in the layout that adimat_derivclass has chosen.
%   G = adjoin_seeded(S, VALUES) has a direction for each column of S, and sets ndd. The scalar 1 stands for
%   the identity.
count = numel(adjoin_flatten(values));
if isequal(seed, 1)
  seed = speye(count);
end
if ~(isnumeric(seed) || islogical(seed)) || ~ismatrix(seed) || size(seed, 1) ~= count || size(seed, 2) == 0
  error('adjoin:seed', ['the seed is for %d numbers, but the values hold %d\n', ...
        'help: give 1, or an entry for each number in each direction'], size(seed, 1), count);
end
directions = cell(1, size(seed, 2));
for i = 1:numel(directions)
  directions{i} = adjoin_unflatten(double(seed(:, i)), values);
end
switch adimat_derivclass()
  case 'vector_directderivs'
    derivatives = adjoin_leafwise(@stacked, directions{:});
  case 'scalar_directderivs'
    if numel(directions) > 1
      error('adjoin:seed', ['the layout ''scalar_directderivs'' holds one direction, not %d\n', ...
            'help: call adimat_derivclass(''opt_derivclass'') first'], numel(directions));
    end
    derivatives = directions{1};
  otherwise
    derivatives = adjoin_leafwise(@(varargin) adjoin_directions(varargin), directions{:});
end
option('ndd', numel(directions));
end

function d = stacked(varargin)
d = zeros([nargin, size(varargin{1})]);
for i = 1:nargin * isnumeric(varargin{1})
  d(i, :) = varargin{i}(:);
end
end
