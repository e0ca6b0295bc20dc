function [S, colours] = admColorSeed(P, options)
%ADMCOLORSEED The compressed seed for a Jacobian with the pattern P.
%   [S, COLOURS] = ADMCOLORSEED(P, OPTS) has a column of S for each colour. The colours are OPTS.coloring, or
%   come from OPTS.coloringFunction; OPTS is optional. For reverse mode, pass P.' and transpose S.
%
%   See also ADMUNCOMPRESSJAC, CPR.
persistent last_pattern last_colours
if nargin < 2
  options = admOptions();
end
P = sparse(P ~= 0);
colours = options.coloring;
if isempty(colours) && (isempty(options.coloringFunction) || strcmp(options.coloringFunction, 'cpr'))
  % A solver asks again and again with one pattern.
  if ~isequal(size(P), size(last_pattern)) || nnz(P ~= last_pattern) > 0
    [~, last_colours] = cpr(P);
    last_pattern = P;
  end
  colours = last_colours;
elseif isempty(colours)
  [~, colours] = feval(options.coloringFunction, P);
end
colours = colours(:).';
if numel(colours) ~= size(P, 2) || ~isnumeric(colours) || any(colours < 1 | colours ~= fix(colours))
  error('adjoin:pattern', ['the colours do not fit the pattern\n', ...
        'help: give %d whole numbers from 1 up, as cpr does'], size(P, 2));
end
S = sparse(1:numel(colours), colours, 1);
if any(nonzeros(double(P) * S) > 1)
  error('adjoin:pattern', ['the colours would mix two nonzeros of the Jacobian\n', ...
        'help: colour the columns for forward mode and the rows for reverse mode, as cpr does']);
end
S = full(S);
end
