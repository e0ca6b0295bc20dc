% ADiMat's helpers, as they are for one direction. They serve only while a user's tangent is transposed.
%serves users' tangents

function d = d_zeros(value)
if iscell(value) || isstruct(value)
  unsupported('for a container', 'make the zeros of its parts');
end
d = zeros([1, size(value)]);
end

function d = d_zeros_size(extents)
d = zeros([1, extents]);
end

function g = g_zeros(varargin)
g = zeros(varargin{:});
end

function count = option(name)
count = 1;
end

function result = call(map, g, varargin)
result = map(admGetDD(g, 1), varargin{:});
end

function result = calln(map, varargin)
result = map(varargin{:});
end

function count = admGetNDD(g)
count = 1;
end

% A vector rule's derivatives have a first dimension of 1, and so have rows. After a refusal the user's rule
% is run as it stands.
function direction = admGetDD(g, i)
direction = g;
if ~surely(isnumeric(g) && (size(g, 1) > 1 || isscalar(g)))
  unsupported('without knowing the layout', 'index the derivative instead');
end
end

function g = admSetDD(g, i, direction)
g = reshape(direction, size(g));
end

function d = adjoin_one_direction(rule, result, varargin)
for k = (1:2:numel(varargin))
  if isnumeric(varargin{k + 1})
    varargin{k} = reshape(varargin{k}, [1, size(varargin{k + 1})]);
  elseif iscell(varargin{k + 1}) || isstruct(varargin{k + 1})
    unsupported('for a container', 'pass its parts as arguments of their own');
  else
    varargin{k} = d_zeros(varargin{k + 1});
  end
end
d = reshape(rule(varargin{:}), size(result));
end
