function adjoin_reload(files)
%ADJOIN_RELOAD Make the interpreter read these function files again, however lately it did so.
for name = regexprep(files(:).', '^.*/|\.\w+$', '')
  if isvarname(name{1})
    forget(name{1});
  end
end
rehash();
end

function forget(varargin)
% With no variables here, the name can mean only a function. One from the command line would be lost for good.
if exist(varargin{1}) ~= 103
  clear(varargin{1});
end
end
