function [forward, backward] = adjoin_variant(mode, varied, count, globals, where, values)
%ADJOIN_VARIANT The derivative of a call that the compiler could not follow. Generated code calls this.
%   [FORWARD, BACKWARD] = ADJOIN_VARIANT(MODE, VARIED, COUNT, GLOBALS, WHERE, {H, X1, ...}) gives the tangent
%   or the sweeps of H(X1, ...) with COUNT results. VARIED has a digit for H and for each argument, GLOBALS
%   names the varied globals, and WHERE is the call's file and line.
global adjoin_session
if isempty(adjoin_session)
  adjoin_start();
end
if adjoin_session.is_complex
  varied(varied == '1') = 'c';
end
head = sprintf('%s %s %d%s;%s;%s', mode, varied, count, globals, where, adjoin_session.scope);
variant = adjoin_cached(head, adjoin_describe(values, varied, 0), values, varied);
if isempty(variant)
  variant = adjoin_compile(head, mode, values, varied, repmat('1', 1, count), ...
                           struct('globals', globals, 'where', where), []);
end
forward = variant.forward;
backward = variant.backward;
end
