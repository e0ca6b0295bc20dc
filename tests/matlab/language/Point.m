classdef Point
  properties (SetAccess = private)
    u = 0
    v
  end
  properties (Access = private)
    weight = 2
  end
  methods
    function p = Point(u, v)
      if nargin > 0
        p.u = u; p.v = v;
      end
    end
    function r = plus(a, b)
      r = Point(a.u + b.u, a.v + b.v);
    end
    function p = weighted(p, w)
      p.weight = p.weight * w;
    end
    function n = energy(p)
      n = p.weight * (p.u^2 + p.v^2);
    end
  end
  methods (Static)
    function p = diagonal(t)
      p = Point(t, t);
    end
  end
end
