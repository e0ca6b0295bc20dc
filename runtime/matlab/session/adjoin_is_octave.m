function answer = adjoin_is_octave()
%ADJOIN_IS_OCTAVE Whether the interpreter is GNU Octave.
persistent is_octave
if isempty(is_octave)
  is_octave = exist('OCTAVE_VERSION', 'builtin') ~= 0;
end
answer = is_octave;
end
