function f = adjoin_handle(varargin)
%ADJOIN_HANDLE The handle for a driver's first argument, which is a handle or a function's name.
f = varargin{1};
if isa(f, 'string')
  f = char(f);
end
if ischar(f) && isrow(f)
  try
    f = str2func(regexprep(f, '^([\w.]+)\.m$', '$1'));
  catch problem
    % Octave reads the file at once.
    message = regexprep(problem.message, '^parse error near line (\d+) of file ([^\n]*)\s*', '$2:$1: ');
    error('adjoin:refused', '%s\nhelp: correct the function, so that it runs by itself', strtrim(message));
  end
elseif ~isa(f, 'function_handle')
  error('adjoin:function', ['the function to differentiate is a %s\n', ...
        'help: give a handle or a name first, as in admDiffRev(@f, 1, x)'], class(f));
end
end
