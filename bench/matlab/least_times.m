function least = least_times(calls)
% The least time that each of the CALLS takes. They take turns, so that a disturbance meets them all.
least = Inf(size(calls));
started = tic();
for turn = 1:200
  for k = 1:numel(calls)
    one = tic();
    [~] = calls{k}();
    least(k) = min(least(k), toc(one));
  end
  if turn >= 2 && toc(started) > 1
    break
  end
end
end
