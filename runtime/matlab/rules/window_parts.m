% What the moving statistics share. The data may be passive where the width is varied.
%serves all calls

% A column for each element of the result. The padding stands wherever a window has nothing.
function [windows, is_used] = adjoin_windows(x, padding, width, varargin)
fill = NaN;
for k = (1:numel(varargin))
  if strcmpi(varargin{k}, 'Endpoints') && isnumeric(varargin{k + 1})
    fill = varargin{k + 1};
  elseif strcmpi(varargin{k}, 'SamplePoints') || strcmpi(varargin{k}, 'outdim')
    unsupported('with this option', 'select each window yourself');
  end
end
options = fixed(varargin);
at = adjoin_window_positions(fixed(x), fixed(width), options{:});
windows = adjoin_selected([full(x(:)); fill; padding], at);
is_used = at <= numel(x) + 1;
end

function y = adjoin_of_windows(y, row)
y = joined(y, reshape(row, size(y)));
end

function means = adjoin_window_means(windows, is_used)
means = sum(windows, 1) ./ sum(is_used, 1);
end

% The padding must be NaN, which is sorted last.
function medians = adjoin_window_medians(windows, is_used)
sorted = sort(windows, 1);
middle = max((sum(is_used, 1) + 1) / 2, 1) + size(sorted, 1) * (0:size(sorted, 2) - 1);
medians = (adjoin_selected(sorted, floor(middle)) + adjoin_selected(sorted, ceil(middle))) / 2;
end
