function adjoin_forget(which)
%ADJOIN_FORGET Drop variants from the cache.
%   ADJOIN_FORGET(WHICH) drops those at these places. ADJOIN_FORGET(PROBLEM) rethrows an error that a variant
%   raised. If that is a refusal, it first drops the variants of this driver call, since the user will mend
%   it.
global adjoin_session
problem = [];
if ~isnumeric(which) && ~islogical(which)
  problem = which;
  if ~strcmp(problem.identifier, 'adjoin:refused') || isempty(adjoin_session)
    rethrow(problem);
  end
  which = adjoin_session.checked == adjoin_session.epoch;
end
adjoin_session.keys(which) = [];
adjoin_session.families(which) = [];
adjoin_session.variants(which) = [];
adjoin_session.checked(which) = [];
adjoin_drop_shortcuts();
if ~isempty(problem)
  rethrow(problem);
end
end
