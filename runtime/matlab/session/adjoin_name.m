function name = adjoin_name(f)
%ADJOIN_NAME The name of a function that is given by a handle or a name. It must not be anonymous.
name = f;
if ~ischar(f)
  name = func2str(adjoin_handle(f));
end
name = regexprep(name, '^@|\.m$', '');
if isempty(regexp(name, '^[\w.]+$', 'once'))
  error('adjoin:function', ['''%s'' is not the name of a function file\n', ...
        'help: add its folder to the path; an anonymous function goes to a driver such as admDiffRev'], name);
end
end
