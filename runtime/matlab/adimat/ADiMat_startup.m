function ADiMat_startup(varargin)
% ADIMAT_STARTUP  Accepted for ADiMat's scripts. adjoin needs only its folder on the path.
end
