% Moving statistics. The value is the interpreter's own, and the derivative that of a reduction of windows.

function y = movsum(x, varargin)
y = adjoin_passively(@movsum, x, varargin{:});
windows = adjoin_windows(x, 0, varargin{:});
y = adjoin_of_windows(y, sum(windows, 1));
end

function y = movprod(x, varargin)
y = adjoin_passively(@movprod, x, varargin{:});
windows = adjoin_windows(x, 1, varargin{:});
y = adjoin_of_windows(y, prod(windows, 1));
end

function y = movmax(x, varargin)
y = adjoin_passively(@movmax, x, varargin{:});
windows = adjoin_windows(x, NaN, varargin{:});
y = adjoin_of_windows(y, max(windows, [], 1));
end

function y = movmin(x, varargin)
y = adjoin_passively(@movmin, x, varargin{:});
windows = adjoin_windows(x, NaN, varargin{:});
y = adjoin_of_windows(y, min(windows, [], 1));
end

function y = movmean(x, varargin)
y = adjoin_passively(@movmean, x, varargin{:});
[windows, is_used] = adjoin_windows(x, 0, varargin{:});
y = adjoin_of_windows(y, adjoin_window_means(windows, is_used));
end

function y = movmedian(x, varargin)
y = adjoin_passively(@movmedian, x, varargin{:});
[windows, is_used] = adjoin_windows(x, NaN, varargin{:});
y = adjoin_of_windows(y, adjoin_window_medians(windows, is_used));
end

function y = movvar(x, width, varargin)
y = adjoin_passively(@movvar, x, width, varargin{:});
is_biased = false;
options = varargin;
if nargin > 2 && isnumeric(varargin{1})
  is_biased = any(varargin{1});
  options = varargin(2:end);
end
[windows, is_used] = adjoin_windows(x, 0, width, options{:});
squares = adjoin_squared((windows - adjoin_window_means(windows, is_used)) .* is_used);
y = adjoin_of_windows(y, sum(squares, 1) ./ max(sum(is_used, 1) - ~is_biased, 1));
end

function y = movstd(x, varargin)
y = adjoin_root(movvar(x, varargin{:}));
end

function y = movmad(x, varargin)
y = adjoin_passively(@movmad, x, varargin{:});
% Octave 7 takes means, and MATLAB medians.
if any(movmad([0, 0, 3, 0, 0], 3, 'Endpoints', 0))
  [windows, is_used] = adjoin_windows(x, 0, varargin{:});
  spread = adjoin_window_means(abs(windows - adjoin_window_means(windows, is_used)) .* is_used, is_used);
else
  [windows, is_used] = adjoin_windows(x, NaN, varargin{:});
  spread = adjoin_window_medians(abs(windows - adjoin_window_medians(windows, is_used)), is_used);
end
y = adjoin_of_windows(y, spread);
end
