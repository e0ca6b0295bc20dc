function y = loaded(x)
% A script, and text and files that hold only passive data.
loaded_constants;
eval(sprintf('order%d = %d;', 1, 3));
file = [tempname(), '.mat'];
stored = struct('table', [1 2 3 4]);
save(file, '-struct', 'stored');
load(file);
delete(file);
y = spring * x(1)^order1 + table * x + eval('spring + 1') * x(2) + numel(mfilename) * x(3);
end
