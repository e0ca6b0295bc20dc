function [S, pattern, colours] = adjoin_seed(S, count, options, is_reverse)
%ADJOIN_SEED Check a seed for COUNT numbers, and give it with one direction in each column.
%   With a Jacobian's pattern, the identity becomes a compressed seed, and COLOURS is not empty. In reverse,
%   the seed and the pattern come back transposed.
pattern = options.JPattern;
colours = [];
if isempty(pattern)
  pattern = options.jac_nzpattern;
end
if is_reverse
  pattern = pattern.';
end
if ~isempty(pattern) && (ischar(S) || isa(S, 'function_handle'))
  options.coloringFunction = S;
  S = 1;
end
if ~(isnumeric(S) || islogical(S)) || ~ismatrix(S)
  error('adjoin:seed', ['the seed is a %s, not a matrix of numbers\n', ...
        'help: give the seed after the function; 1 stands for the identity'], class(S));
elseif isscalar(S) && S == 1
  if isempty(pattern)
    S = sparse(1:count, 1:count, 1, count, count);
  elseif size(pattern, 2) ~= count
    error('adjoin:pattern', ['the pattern does not fit a Jacobian with %d %s\n', ...
          'help: give it a row for each dependent number and a column for each independent one'], ...
          count, side(~is_reverse));
  else
    [S, colours] = admColorSeed(pattern, options);
  end
  return
elseif size(S, 1 + is_reverse) ~= count
  kinds = {'independents', 'dependents'};
  error('adjoin:seed', ['the seed is %d-by-%d, but the %s hold %d numbers\n', ...
        'help: give a seed with %d %s, or 1 for the identity'], size(S), kinds{1 + is_reverse}, count, ...
        count, side(is_reverse));
elseif is_reverse
  S = S.';
end
S = double(S);
end

function word = side(is_columns)
words = {'rows', 'columns'};
word = words{1 + is_columns};
end
