function part = adjoin_unboxed(a, varargin)
%ADJOIN_UNBOXED The adjoint of V in C(SUB1, ...) = V, where only C is a cell array. A is its adjoint.
cells = adjoin_stored(a, [1, 1], varargin{:});
part = 0;
if iscell(cells)
  part = cells{1};
end
end
