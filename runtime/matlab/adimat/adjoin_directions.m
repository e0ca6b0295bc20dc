classdef adjoin_directions
  % ADJOIN_DIRECTIONS  The derivative of an array in several directions.
  %   G = adjoin_directions({G1, G2, ...}) holds derivatives that are each shaped like the array.
  %   G{I} is direction I. Otherwise G acts like one direction: indexing and linear arithmetic apply to each.
  %
  %   See also createFullGradients, admJacFor, admGetDD.

  properties (Access = private)
    directions
  end

  methods
    function g = adjoin_directions(directions)
      if ~iscell(directions) || isempty(directions)
        error('adjoin:directions', 'adjoin_directions takes a cell with a derivative for each direction');
      end
      g.directions = reshape(directions, 1, []);
    end

    function count = admGetNDD(g)
      count = numel(g.directions);
    end

    function each = adjoin_each_direction(g)
      each = g.directions;
    end

    function varargout = size(g, varargin)
      [varargout{1:max(nargout, 1)}] = size(g.directions{1}, varargin{:});
    end

    function last = end(g, position, count)
      extents = [size(g.directions{1}), ones(1, count)];
      last = extents(position);
      if position == count
        last = prod(extents(position:count + ndims(g.directions{1})));
      end
    end

    function part = subsref(g, chain)
      if strcmp(chain(1).type, '{}')
        part = subsref(g.directions, chain);
      else
        part = call(@(d) subsref(d, chain), g);
      end
    end

    function g = subsasgn(g, chain, part)
      if strcmp(chain(1).type, '{}')
        g.directions = subsasgn(g.directions, chain, part);
      else
        g = call(@(d, p) subsasgn(d, chain, p), g, part);
      end
    end

    function g = plus(a, b), g = call(@plus, a, b); end
    function g = minus(a, b), g = call(@minus, a, b); end
    function g = times(a, b), g = call(@times, a, b); end
    function g = mtimes(a, b), g = call(@mtimes, a, b); end
    function g = rdivide(a, b), g = call(@rdivide, a, b); end
    function g = mrdivide(a, b), g = call(@mrdivide, a, b); end
    function g = mldivide(a, b), g = call(@mldivide, a, b); end
    function g = uminus(a), g = call(@uminus, a); end
    function g = transpose(a), g = call(@transpose, a); end
    function g = ctranspose(a), g = call(@ctranspose, a); end
    function g = sum(varargin), g = call(@sum, varargin{:}); end
    function g = reshape(varargin), g = call(@reshape, varargin{:}); end
    function g = horzcat(varargin), g = call(@horzcat, varargin{:}); end
    function g = vertcat(varargin), g = call(@vertcat, varargin{:}); end

    function disp(g)
      for i = 1:numel(g.directions)
        fprintf('  direction %d:\n', i);
        disp(g.directions{i});
      end
    end
  end
end
