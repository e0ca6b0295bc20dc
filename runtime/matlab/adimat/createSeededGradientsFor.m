function varargout = createSeededGradientsFor(seed, varargin)
% CREATESEEDEDGRADIENTSFOR  Tangents whose directions are the columns of a matrix.
%   [G_A, G_B, ...] = createSeededGradientsFor(S, A, B, ...) seeds J*S, and sets ndd.
%
%   See also createFullGradients, admJacFor, adimat_derivclass.
varargout = adjoin_seeded(seed, varargin);
end
