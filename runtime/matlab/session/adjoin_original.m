function results = adjoin_original(job, results)
%ADJOIN_ORIGINAL Keep a function's persistent variables in step with the copies that its variants have.
%   RESULTS = ADJOIN_ORIGINAL(JOB) runs the function itself, and leaves globals and random numbers as they
%   were.
%   ADJOIN_ORIGINAL(JOB, {RESULTS, OTHERS}) raises an error if a variant's results are not the same.
if nargin == 1
  state = adjoin_state();
  results = cell(1, numel(job.dependents));
  [results{:}] = feval(job.values{:});
  adjoin_state(state);
  return
end
own = adjoin_flatten(results{1});
other = adjoin_flatten(results{2});
if numel(own) ~= numel(other) || any(isnan(own) ~= isnan(other)) || ...
    any(abs(own - other) > 1e-6 * max([0; abs(own(isfinite(own)))]))
  error('adjoin:persistent', ...
        ['the results of %s depend on persistent variables that were set outside the ', ...
        'drivers\nhelp: pass that state as an argument or a global, or run ''clear all'' first'], ...
        func2str(job.values{1}));
end
end
