function c = adjoin_add(a, b)
%ADJOIN_ADD The sum of two derivatives of one value, through cells and structures.
%   A function handle counts as zero, and so does [].
if isnumeric(a) && isnumeric(b) && numel(a) == numel(b)
  c = a + b;
elseif isempty(b) || isa(b, 'function_handle')
  c = a;
elseif isempty(a) || isa(a, 'function_handle')
  c = b;
elseif iscell(a)
  c = cellfun(@adjoin_add, a, b, 'UniformOutput', false);
elseif isstruct(a)
  c = a;
  names = fieldnames(b);
  is_shared = isfield(a, names);
  for k = 1:numel(names)
    name = names{k};
    for n = 1:numel(b)
      if is_shared(k)
        c(n).(name) = adjoin_add(a(n).(name), b(n).(name));
      else
        c(n).(name) = b(n).(name);
      end
    end
  end
else
  c = a + b;
end
end
