function varargout = createSeededGradientsRev(seed, varargin)
% CREATESEEDEDGRADIENTSREV  Adjoints whose directions are the rows of a matrix.
%   [A_Y, A_Z, ...] = createSeededGradientsRev(S, Y, Z, ...) seeds S*J for those results, and sets ndd.
%
%   See also admJacRev, adimat_derivclass.
varargout = adjoin_seeded(seed.', varargin);
end
