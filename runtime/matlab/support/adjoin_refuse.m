function varargout = adjoin_refuse(where, cause, remedy) %#ok<STOUT>
%ADJOIN_REFUSE Raise the error for something that cannot be differentiated.
error('adjoin:refused', '%s: %s\nhelp: %s', where, cause, remedy);
end
