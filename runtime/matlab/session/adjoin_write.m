function adjoin_write(file, text)
%ADJOIN_WRITE Write a text to a file of the session, in UTF-8.
if ~adjoin_is_octave()
  text = unicode2native(text, 'UTF-8');
end
[stream, reason] = fopen(file, 'w');
if stream < 0 || fwrite(stream, text) + fclose(stream) ~= numel(text)
  error('adjoin:folder', 'cannot write %s: %s\nhelp: set TMPDIR to a folder that has room', file, reason);
end
end
