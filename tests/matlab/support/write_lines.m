function write_lines(file, varargin)
%WRITE_LINES Write a file with these lines.
stream = fopen(file, 'w');
fprintf(stream, '%s\n', varargin{:});
fclose(stream);
end
