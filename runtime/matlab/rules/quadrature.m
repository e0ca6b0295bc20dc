% Integrals. The value is the solver's own, and the derivative that of Leibniz's rule.

function varargout = quad(f, a, b, varargin)
[varargout{1:max(nargout, 1)}] = adjoin_passively(@quad, f, a, b, varargin{:});
singular = [];
if nargin == 5
  singular = varargin{2};
end
varargout{1} = adjoin_positional(varargout{1}, f, a, b, singular, 'each', 1e-8, varargin);
end

function varargout = quadcc(f, a, b, varargin)
[varargout{1:max(nargout, 1)}] = adjoin_passively(@quadcc, f, a, b, varargin{:});
singular = [];
if nargin == 5
  singular = varargin{2};
end
varargout{1} = adjoin_positional(varargout{1}, f, a, b, singular, 'column', [1e-10, 1e-6], varargin);
end

function varargout = quadl(f, a, b, varargin)
[varargout{1:max(nargout, 1)}] = adjoin_passively(@quadl, f, a, b, varargin{:});
varargout{1} = adjoin_positional(varargout{1}, f, a, b, [], 'row', 1e-6, varargin);
end

function varargout = quadv(f, a, b, varargin)
[varargout{1:max(nargout, 1)}] = adjoin_passively(@quadv, f, a, b, varargin{:});
varargout{1} = adjoin_positional(varargout{1}, f, a, b, [], 'each', 1e-6, varargin);
end

function varargout = quadgk(f, a, b, varargin)
[varargout{1:max(nargout, 1)}] = adjoin_passively(@quadgk, f, a, b, varargin{:});
if nargin > 3 && ~ischar(varargin{1}) && isnumeric(varargin{1})
  varargout{1} = adjoin_positional(varargout{1}, f, a, b, [], 'vector', 1e-10, varargin);
else
  varargout{1} = adjoin_named(varargout{1}, f, a, b, varargin);
end
end

function q = integral(f, a, b, varargin)
q = adjoin_named(adjoin_passively(@integral, f, a, b, varargin{:}), f, a, b, varargin);
end

function varargout = integral2(f, left, right, lower, upper, varargin)
[varargout{1:max(nargout, 1)}] = adjoin_passively(@integral2, f, left, right, lower, upper, varargin{:});
varargout{1} = adjoin_iterated(varargout{1}, f, left, right, lower, upper, varargin);
end

function varargout = quad2d(f, left, right, lower, upper, varargin)
[varargout{1:max(nargout, 1)}] = adjoin_passively(@quad2d, f, left, right, lower, upper, varargin{:});
varargout{1} = adjoin_iterated(varargout{1}, f, left, right, lower, upper, varargin);
end

function q = dblquad(f, left, right, lower, upper, varargin)
q = adjoin_passively(@dblquad, f, left, right, lower, upper, varargin{:});
tolerance = 1e-6;
if nargin > 5 && ~isempty(varargin{1})
  tolerance = fixed(varargin{1});
end
extra = varargin(3:end);
inner = @(y) integral(@(x) feval(f, x, y, extra{:}), left, right, 'AbsTol', tolerance);
q = adjoin_leibniz(q, inner, lower, upper, [], 'each', tolerance, varargin);
end

function q = integral3(varargin)
q = unsupported('in three dimensions', 'nest calls of integral', adjoin_passively(@integral3, varargin{:}));
end

function q = triplequad(varargin)
q = unsupported('in three dimensions', 'nest calls of integral', adjoin_passively(@triplequad, varargin{:}));
end

% The options are a tolerance, one that differs between solvers, and further arguments for f.
function q = adjoin_positional(q, f, a, b, breaks, layout, tolerance, options)
if numel(options) > 0 && ~isempty(options{1})
  tolerance = fixed(options{1});
end
extra = options(3:end);
q = adjoin_leibniz(q, @(x) feval(f, x, extra{:}), a, b, breaks, layout, tolerance, options);
end

function q = adjoin_named(q, f, a, b, options)
absolute = 1e-10;
relative = 1e-6;
breaks = [];
layout = 'vector';
for k = (1:2:numel(options) - 1)
  if strcmpi(options{k}, 'AbsTol')
    absolute = fixed(options{k + 1});
  elseif strcmpi(options{k}, 'RelTol')
    relative = fixed(options{k + 1});
  elseif strcmpi(options{k}, 'Waypoints')
    breaks = options{k + 1};
  elseif strcmpi(options{k}, 'ArrayValued') && options{k + 1}
    layout = 'each';
  end
end
q = adjoin_leibniz(q, @(x) feval(f, x), a, b, breaks, layout, [absolute, relative], options);
end

function q = adjoin_iterated(q, f, left, right, lower, upper, options)
absolute = 1e-10;
relative = 1e-6;
is_vectorised = true;
for k = (1:2:numel(options) - 1)
  if strcmpi(options{k}, 'AbsTol')
    absolute = fixed(options{k + 1});
  elseif strcmpi(options{k}, 'RelTol')
    relative = fixed(options{k + 1});
  elseif strcmpi(options{k}, 'Vectorized')
    is_vectorised = fixed(options{k + 1});
  end
end
if isnumeric(lower)
  from = @(x) lower;
else
  from = lower;
end
if isnumeric(upper)
  to = @(x) upper;
else
  to = upper;
end
if is_vectorised
  inner = @(x) integral(@(y) feval(f, x + zeros(size(y)), y), from(x), to(x), 'AbsTol', absolute, ...
                        'RelTol', relative);
else
  inner = @(x) integral(@(y) feval(f, x, y), from(x), to(x), 'AbsTol', absolute, 'ArrayValued', true);
end
q = adjoin_leibniz(q, inner, left, right, [], 'each', [absolute, relative], options);
end

% The last argument keeps this a rule where nothing else is varied.
function q = adjoin_leibniz(q, f, a, b, breaks, layout, tolerance, options)
if ~strcmp(layout, 'each')
  q = like(q, 0);
end
surrogate = zeros(size(q));
passive = fixed(f);
if varies(f)
  points = fixed([a; b; breaks(:)]);
  [x, w, anchors, x_slopes, w_slopes] = adjoin_nodes(passive, varied_parts(f), varied_globals(), points, ...
                                                     layout, tolerance, q);
  % This is zero, but a higher derivative needs the nodes to follow the ends.
  shift = points - anchors;
  shift(isinf(anchors)) = 0;
  x = double(x + reshape(x_slopes * shift, size(x)));
  w = double(w + w_slopes * shift);
  if strcmp(layout, 'each')
    for k = 1:numel(w)
      surrogate = surrogate + w(k) .* f(x(k));
    end
  else
    values = f(x);
    surrogate = sum(w .* values(:));
  end
end
if varies(a) && isfinite(a)
  surrogate = surrogate - passive(fixed(a)) .* a;
end
if varies(b) && isfinite(b)
  surrogate = surrogate + passive(fixed(b)) .* b;
end
% The integrand may jump at a waypoint.
if varies(breaks) && isreal([a; b; breaks(:)])
  for k = 1:numel(breaks)
    at = fixed(breaks(k));
    if (at > a) == (at < b)
      beside = sign(fixed(b - a)) * 64 * eps(max(abs(at), 1e-3));
      surrogate = surrogate + (passive(at - beside) - passive(at + beside)) .* breaks(k);
    end
  end
end
q = joined(q, surrogate);
end
