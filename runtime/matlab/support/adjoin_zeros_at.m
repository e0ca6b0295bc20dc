function [z, exists] = adjoin_zeros_at(v, varargin)
%ADJOIN_ZEROS_AT The zero derivative of what a chain of subscripts leads to, and whether it leads anywhere.
%   [Z, EXISTS] = ADJOIN_ZEROS_AT(V, TYPE1, SUBS1, ...) takes the types '()', '{}' and '.', each with a cell
%   of subscripts or of one name. Z is [] if the chain does not exist.
z = [];
exists = false;
for k = 1:2:nargin - 1
  type = varargin{k}(1);
  subs = varargin{k + 1};
  if type == '.'
    if isobject(v)
      v = adjoin_fields(v);
    end
    if ~(isfield(v, subs{1}) && isscalar(v))
      return
    end
    v = v.(subs{1});
  elseif ~is_within(size(v), subs)
    return
  elseif type == '('
    v = v(subs{:});
  elseif iscell(v)
    v = v{subs{:}};
  else
    return
  end
end
z = adjoin_zeros(v);
exists = true;
end

function is = is_within(sz, subs)
count = numel(subs);
is = true;
sz(end + 1:count) = 1;
for k = 1:count
  sub = subs{k};
  extent = sz(k);
  if k == count
    extent = prod(sz(k:end));
  end
  if ischar(sub)
    is = extent > 0;
  elseif islogical(sub)
    is = ~any(sub(extent + 1:end));
  else
    is = all(sub(:) <= extent);
  end
  if ~is
    return
  end
end
end
