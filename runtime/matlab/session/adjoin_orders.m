function orders = adjoin_orders(options, pattern)
%ADJOIN_ORDERS Option 'derivOrder' as a row, once it is checked. PATTERN is the Jacobian's, or [].
orders = options.derivOrder(:).';
if isempty(orders)
  orders = 1;
elseif ~isnumeric(orders) || any(orders < 1 | orders ~= fix(orders) | isinf(orders))
  error('adjoin:options', 'option ''derivOrder'' does not list orders\nhelp: give whole numbers from 1 up');
elseif ~isempty(pattern) && ~(isscalar(orders) && orders == 1)
  error('adjoin:options', ['a result of higher order cannot be sparse\n', ...
        'help: leave out either ''JPattern'' or ''derivOrder''']);
end
end
