function [J, results] = adjoin_drive(driver, f, S, values, asked)
%ADJOIN_DRIVE What admDiffFor (DRIVER 1), admDiffVFor (2) and admDiffRev (3) do.
%   A call like an earlier one takes a shortcut: see ADJOIN_SHORTCUT. The one that served last is left in the
%   global ADJOIN_LATEST, which the drivers try before they come here.
global adjoin_latest adjoin_session
if isempty(adjoin_session)
  adjoin_start();
end
key = char('0' + driver);
if isa(f, 'function_handle')
  key = [key, func2str(f)];
end
shortcuts = adjoin_session.shortcuts;
for k = find(strcmp(adjoin_session.shortcut_keys, key))
  if isempty(adjoin_session.shortcuts)
    break % a source has changed
  end
  shortcut = shortcuts{k};
  adjoin_latest = shortcut;
  [is_done, J, results] = shortcut{1}(shortcut{2}, driver, f, S, values, asked, 2);
  if is_done
    return
  end
end
adjoin_latest = {};

modes = {'tangent', 'vector', 'reverse'};
job = adjoin_job(f, values, asked);
if driver == 3
  [J, results, variant] = reverse(job, S);
else
  [J, results, variant] = adjoin_jacobian(job, modes{driver}, S);
end
place = adjoin_due(variant);
if place
  [text, kept] = adjoin_shortcut(driver, f, values, asked, job, variant);
  adjoin_remember(key, text, kept);
end
end

function [J, results, variant] = reverse(job, S)
[variant, roles] = adjoin_prepare(job, 'reverse');
if variant.has_private_state
  original = adjoin_original(job);
end
try
  results = cell(size(job.dependents));
  [results{:}, tape] = variant.forward(job.values{:});
  if variant.has_private_state
    adjoin_original(job, {original, results});
  end
  J = adjoin_backward(variant, tape, job.values(roles == '1'), results(job.dependents == '1'), S, ...
                      job.options);
catch problem
  adjoin_forget(problem);
end
end
