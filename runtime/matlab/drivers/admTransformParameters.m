function parameters = admTransformParameters(varargin)
%ADMTRANSFORMPARAMETERS The structure for option 'parameters'.
%   P = ADMTRANSFORMPARAMETERS('name', value, ...) has the fields
%     funcprefix  what stands before the generated function's name, in place of g_, d_ or a_
%     gradprefix  the same for derivative variables
%   Any others, such as outputMode, only tune ADiMat. They are kept and ignored.
%
%   See also ADMTRANSFORM, ADMOPTIONS.
parameters = struct('funcprefix', '', 'gradprefix', '', 'outputMode', '');
if mod(nargin, 2) ~= 0 || ~iscellstr(varargin(1:2:end))
  error('adjoin:options', ['the parameters are not pairs of a name and a value\n', ...
        'help: write admTransformParameters(''funcprefix'', ''h_'', ...)']);
end
for k = 1:2:nargin
  parameters.(varargin{k}) = varargin{k + 1};
end
end
