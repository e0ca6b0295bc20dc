function varargout = createFullGradients(varargin)
% CREATEFULLGRADIENTS  Derivatives that have a direction for each number in the values.
%   [G_A, G_B, ...] = createFullGradients(A, B, ...) seeds a full Jacobian, and sets ndd.
%
%   See also createSeededGradientsFor, admJacFor, adimat_derivclass.
varargout = adjoin_seeded(1, varargin);
end
