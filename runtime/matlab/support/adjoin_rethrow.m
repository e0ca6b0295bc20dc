function adjoin_rethrow(problem)
%ADJOIN_RETHROW Pass on an error of adjoin's, which a CATCH in differentiated code must not swallow.
if strncmp(problem.identifier, 'adjoin:', 7)
  rethrow(problem);
end
end
