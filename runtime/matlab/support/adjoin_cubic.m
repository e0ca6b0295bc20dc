function y = adjoin_cubic(t, width, left, right, left_slope, right_slope)
%ADJOIN_CUBIC The cubic with these values and slopes at the ends of an interval, at the fraction t of it.
rise = right - left;
rest = 1 - t;
y = left + t .* (rise + rest .* (rest .* (width .* left_slope - rise) - t .* (width .* right_slope - rise)));
end
