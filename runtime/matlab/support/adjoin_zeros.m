function z = adjoin_zeros(v)
%ADJOIN_ZEROS The zero derivative of a value.
%   That of an array is a double array, of a cell or structure the same container of zeros, of a handle the
%   structure of what it captures, and of a value object that of its properties. Anything else has no
%   derivative: a handle stands in, which raises an error if it is subscripted.
if isnumeric(v) || islogical(v) || ischar(v)
  if issparse(v)
    z = sparse(size(v, 1), size(v, 2));
  else
    z = zeros(size(v));
  end
elseif iscell(v)
  z = cellfun(@adjoin_zeros, v, 'UniformOutput', false);
elseif isstruct(v)
  z = v;
  contents = struct2cell(v);
  if ~isempty(contents)
    contents = cellfun(@adjoin_zeros, contents, 'UniformOutput', false);
    z = reshape(cell2struct(contents, fieldnames(v), 1), size(v));
  end
elseif isa(v, 'function_handle')
  z = adjoin_zeros(adjoin_captured(v));
elseif isobject(v) && ~isa(v, 'handle') && ~isa(v, 'containers.Map') && ~isa(v, 'string')
  z = adjoin_zeros(adjoin_fields(v));
else
  z = @no_derivative;
end
end

function varargout = no_derivative(varargin) %#ok<STOUT>
error('adjoin:opaque', ['cannot differentiate through a handle object or a containers.Map\n', ...
                        'help: keep values that vary in a structure or a cell array']);
end
