function least = least_times(calls)
% The least processor time that each of the CALLS takes. They take turns, so that a disturbance meets them all.
least = Inf(size(calls));
reading = min(diff([cputime(), cputime(), cputime(), cputime()]));
started = cputime();
for turn = 1:200
  for k = 1:numel(calls)
    before = cputime();
    [~] = calls{k}();
    least(k) = min(least(k), cputime() - before - reading);
  end
  if turn >= 2 && cputime() - started > 1
    break
  end
end
end
