function text = adjoin_read(file, count)
%ADJOIN_READ A file's bytes, or the first COUNT of them, as a row of text; '' if it cannot be read.
if nargin < 2
  count = Inf;
end
text = '';
stream = fopen(file, 'r');
if stream >= 0
  text = fread(stream, [1, count], 'uint8=>char');
  fclose(stream);
end
end
