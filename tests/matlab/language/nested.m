function y = nested(x)
% Nested functions that read and change their parent's variables, directly and through handles.
gain = x(1); total = 0;
for k = 2:3, add(x(k)); end
y = total + apply(@scaled, x(4));
offset = x(2);
late = @shifted;
offset = offset * x(3);
y = y * late(1) + outer(x(1));

  function add(v)
    total = total * 0.5 + scaled(v);
  end
  function r = scaled(v, power)
    if nargin < 2, power = 2; end
    r = gain * v^power;
  end
  function r = shifted(v)
    r = v + offset;
  end
  function r = outer(v)
    r = inner() * gain;
    function q = inner()
      q = sin(v);
    end
  end
end

function r = apply(f, v)
r = f(v);
end
