function adimat_push(varargin)
% ADIMAT_PUSH  Put values on the stack that hand-written sweeps share.
%   adimat_push(A, B, ...) pushes them in order, so [..., B, A] = adimat_pop takes them back.
%
%   See also adimat_pop, adimat_push1.
global adjoin_pushed adjoin_pushed_count
if isempty(adjoin_pushed)
  adjoin_pushed = cell(1, 64);
  adjoin_pushed_count = 0;
end
top = adjoin_pushed_count + nargin;
if top > numel(adjoin_pushed)
  adjoin_pushed{2 * top} = [];
end
adjoin_pushed(adjoin_pushed_count + 1:top) = varargin;
adjoin_pushed_count = top;
end
