function options = admOptions(varargin)
%ADMOPTIONS Options for the drivers, which take them as a last argument.
%   OPTS = ADMOPTIONS('name', value, ...) is a structure with all other fields at their defaults.
%   OPTS = ADMOPTIONS(OPTS, 'name', value, ...) starts from OPTS. Short names are in parentheses.
%
%   independents (i), dependents (d)  ascending positions of arguments and of results; [] for all
%   nargout                  how many results to ask of the function
%   functionResults (r)      a cell of arrays shaped like the results; overrides nargout
%   functionHandles          positions of arguments that are handles
%   JPattern (JP)            the Jacobian's nonzeros, for a sparse result; also jac_nzpattern
%   coloringFunction         like the default, cpr; or give the colours themselves in coloring
%   derivOrder (o)           a list of orders; default 1
%   fdMode                   'central', 'forward' or 'backward'
%   fdStep, fdAccuracyOrder  default eps^(1/2^order), and the lowest accuracy
%   complexStep              default 1e-60
%   hessianStrategy          't1rev' (forward over reverse), 't2for' or 'for2'
%   seedRev                  the weights Y of admHessian
%   mode (m)                 'F', 'f', 'r' or 't', for admDiff and admTransform
%   reverseModeSwitch        admDiff runs in reverse if m < reverseModeSwitch * n; default 0.5
%   forceTransform           1 always compiles, 0 when needed; -1 calls the g_, d_ or a_ file that is there
%   nochecks                 true skips the check that the sources are unchanged
%   flags (f)                '-I DIR' adds a source folder to the path, '-p DIR' sets the output folder
%   parameters (p)           see admTransformParameters
%
%   Fields that only tune ADiMat are accepted and ignored. Other names draw a warning unless they start with
%   x_.
%
%   See also ADMDIFFFOR, ADMDIFFREV, ADMHESSIAN.
options = struct('admopts', 1, 'independents', [], 'dependents', [], 'nargout', [], ...
                 'functionResults', {{}}, 'functionHandles', [], 'JPattern', [], 'jac_nzpattern', [], ...
                 'coloringFunction', 'cpr', 'coloring', [], 'derivOrder', 1, ...
                 'fdMode', 'central', 'fdStep', [], 'fdAccuracyOrder', [], ...
                 'complexStep', 1e-60, 'hessianStrategy', 't1rev', 'seedRev', [], 'mode', '', ...
                 'reverseModeSwitch', 0.5, 'forceTransform', 0, 'nochecks', false, 'flags', '', ...
                 'parameters', [], 'derivClassName', '', 'scalarModeSwitch', 12, 'stack', '', ...
                 'clearFunctions', true, 'checkDependencies', true, 'checkResultSizes', true, ...
                 'checknargs', true, 'checkoptions', true);
short = struct('i', 'independents', 'd', 'dependents', 'r', 'functionResults', 'JP', 'JPattern', ...
               'o', 'derivOrder', 'm', 'mode', 'f', 'flags', 'p', 'parameters', 'c', 'derivClassName', ...
               's', 'stack');
pairs = varargin;
if nargin > 0 && isstruct(pairs{1})
  given = [fieldnames(pairs{1}), struct2cell(pairs{1})].';
  pairs = [given(:).', pairs(2:end)];
end
if mod(numel(pairs), 2) ~= 0 || ~iscellstr(pairs(1:2:end))
  error('adjoin:options', ...
        'the options are not pairs of a name and a value\nhelp: write admOptions(''i'', 1, ...)');
end
for k = 1:2:numel(pairs)
  name = pairs{k};
  if isfield(short, name)
    name = short.(name);
  elseif ~isfield(options, name) && ~strncmp(name, 'x_', 2) && ~strncmp(name, 'check', 5)
    warning('adjoin:option', ...
            'unknown option ''%s''\nhelp: see ''help admOptions'', or start its name with x_', name);
  end
  options.(name) = pairs{k + 1};
end
end
