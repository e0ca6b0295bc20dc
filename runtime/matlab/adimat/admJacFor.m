function J = admJacFor(varargin)
% ADMJACFOR  Assemble a Jacobian from the tangents of the results.
%   J = admJacFor(G_Y, G_Z, ...) has a row for each number in the results, and a column for each direction.
%
%   See also createFullGradients, admJacRev, adimat_derivclass.
columns = cell(1, admGetNDD(varargin));
for i = 1:numel(columns)
  columns{i} = adjoin_flatten(admGetDD(varargin, i));
end
J = [columns{:}];
end
