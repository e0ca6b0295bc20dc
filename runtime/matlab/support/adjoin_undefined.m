function slope = adjoin_undefined(slope, where, warns)
%ADJOIN_UNDEFINED A slope, with 0 at the points WHERE its formula fails.
%   If WARNS, there is no derivative at those points: they get ADIMAT_MISSING_DERIVATIVE_VALUE, with one
%   warning for each call of a driver.
global adjoin_has_warned
if isscalar(slope) || ~(isscalar(where) || isequal(size(slope), size(where)))
  slope = full(slope) + zeros(size(where));
end
if numel(where) ~= numel(slope)
  where = full(where) | false(size(slope));
end
value = 0;
if warns && any(where(:))
  value = adimat_missing_derivative_value();
  if isempty(adjoin_has_warned) || ~adjoin_has_warned
    adjoin_has_warned = true;
    warning('adjoin:undefined', 'a function was evaluated where it has no derivative; %g stands in', value);
  end
end
slope(logical(where)) = value;
end
