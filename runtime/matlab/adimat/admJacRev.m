function J = admJacRev(varargin)
% ADMJACREV  Assemble a Jacobian from the adjoints of the arguments.
%   J = admJacRev(A_A, A_B, ...) has a row for each direction, and a column for each number in the arguments.
%
%   See also createSeededGradientsRev, admJacFor, adimat_derivclass.
J = admJacFor(varargin{:}).';
end
