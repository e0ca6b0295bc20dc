function [is_done, gradient, results] = adjoin_repeat(f, S, x)
%ADJOIN_REPEAT The quick way for admDiffRev(F, 1, X) in an optimiser's loop.
%   [IS_DONE, GRADIENT, {Y}] = ADJOIN_REPEAT(F, S, X) runs the variant that ADJOIN_REMEMBER has noted, if it
%   still applies. It makes the checks of the general way with as few calls as it can.
global adjoin_session adjoin_has_warned
is_done = 0;
gradient = [];
results = {};
if isempty(adjoin_session) || isempty(adjoin_session.gradient)
  return
end
try
  [handle, like, setting, place, variant, paths, stamps, scope, description] = adjoin_session.gradient{:};
  if ~(strcmp([typeinfo(S), typeinfo(x), pwd, path], setting) && S == 1 && size_equal(x, like))
    return
  end
  % An anonymous function that is made anew for each call is another handle.
  if ~(f == handle)
    stack = dbstack(1, '-completenames');
    if ~(strcmp(adjoin_describe({f}, '0', 0), description) && ...
         strcmp([stack.file], adjoin_session.stack) && strcmp(scope, adjoin_session.stack_scope))
      return
    end
  end
  status = cellfun(@stat, paths);
  if any([status.ctime, status.ino] ~= stamps)
    adjoin_refresh(variant.watched);
    if any(adjoin_session.versions(variant.watched) ~= variant.versions)
      return
    end
    stamps = adjoin_session.stamps(variant.watched, :);
    adjoin_session.gradient{7} = stamps(:).';
  end
catch
  return % F is a name, or a source is no file
end
epoch = adjoin_session.epoch + 1;
adjoin_session.epoch = epoch;
adjoin_session.checked(place) = epoch;
adjoin_session.scope = scope;
adjoin_session.is_complex = variant.is_complex;
adjoin_has_warned = 0;
try
  [y, tape] = variant.forward(f, x);
  results = {y};
  if strcmp(typeinfo(y), 'scalar')
    gradient = variant.backward(tape, 1);
    gradient = full(double(real(gradient(:).')));
  else
    gradient = adjoin_backward(variant, tape, {x}, results, 1, admOptions());
  end
catch problem
  adjoin_forget(problem);
end
is_done = 1;
end
