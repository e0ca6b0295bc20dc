function varargout = adimat_pop()
% ADIMAT_POP  Take values off the stack, the latest first.
%   [B, A] = adimat_pop undoes adimat_push(A, B).
%
%   See also adimat_push, adimat_pop1.
global adjoin_pushed adjoin_pushed_count
count = max(nargout, 1);
if isempty(adjoin_pushed) || adjoin_pushed_count < count
  error('adjoin:stack', 'adimat_pop: more values are asked for than were pushed');
end
taken = adjoin_pushed_count:-1:adjoin_pushed_count - count + 1;
varargout = adjoin_pushed(taken);
adjoin_pushed(taken) = {[]};
adjoin_pushed_count = adjoin_pushed_count - count;
end
