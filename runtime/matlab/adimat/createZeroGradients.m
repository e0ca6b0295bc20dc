function varargout = createZeroGradients(ndd, varargin)
% CREATEZEROGRADIENTS  Zero derivatives with a given number of directions.
%   [G_A, G_B, ...] = createZeroGradients(NDD, A, B, ...) also sets ndd, or keeps it if NDD is [].
%
%   See also createFullGradients, admSetDD, adimat_derivclass.
if isempty(ndd)
  ndd = option('ndd');
end
varargout = adjoin_seeded(sparse(numel(adjoin_flatten(varargin)), ndd), varargin);
end
