function column = adjoin_flatten(derivatives, values, count)
%ADJOIN_FLATTEN Stack the numbers in a cell of values or derivatives, as a Jacobian's rows and columns are.
%   COLUMN = ADJOIN_FLATTEN(VALUES) walks arrays in column-major order, cells element by element, and
%   structures and value objects field by field. Text and handles count for nothing.
%   COLUMN = ADJOIN_FLATTEN(DERIVATIVES, VALUES) takes from each derivative what counts in its value.
%   With COUNT, each has that many directions first, and so each element gives that many numbers.
%
%   See also ADJOIN_UNFLATTEN.
if nargin < 2
  values = derivatives;
end
if nargin < 3
  count = 1;
end
pieces = cell(numel(values), 1);
for k = 1:numel(values)
  v = values{k};
  d = derivatives{k};
  if isnumeric(v) || islogical(v)
    pieces{k} = full(double(d(:)));
    if numel(d) ~= count * numel(v)
      adjoin_require_count(numel(d) / count, numel(v));
    end
  elseif iscell(v)
    pieces{k} = adjoin_flatten(d, v, count);
  elseif isstruct(v)
    pieces{k} = by_field(d, v, count);
  elseif adjoin_is_value_object(v)
    if ~isstruct(d)
      d = adjoin_fields(d);
    end
    pieces{k} = by_field(d, adjoin_fields(v), count);
  end
end
column = vertcat(zeros(0, 1), pieces{:});
end

function column = by_field(d, v, count)
names = fieldnames(v);
pieces = cell(size(names));
for k = 1:numel(names) * ~isempty(v)
  pieces{k} = adjoin_flatten({d.(names{k})}, {v.(names{k})}, count);
end
column = vertcat(zeros(0, 1), pieces{:});
end
