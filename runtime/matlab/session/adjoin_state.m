function state = adjoin_state(state)
%ADJOIN_STATE Let repeated runs of a function see the same random numbers and globals.
%   STATE = ADJOIN_STATE() notes them, and STATE = ADJOIN_STATE(STATE) puts them back. That gives [] if there
%   is nothing to put back, as the next run will then change nothing either.
names = who('global');
names = names(~strncmp(names, 'adjoin_', 7));
if nargin == 0
  state = struct('random', {random_state()}, 'names', {names}, 'values', {cell(size(names))});
  for k = 1:numel(names)
    state.values{k} = read_global(names{k});
  end
  return
elseif isempty(state)
  return
end
for k = 1:numel(names)
  value = state.values(strcmp(state.names, names{k}));
  write_global(names{k}, value{:}, []);
end
if isempty(state.random)
  has_moved = false;
elseif adjoin_is_octave()
  % Setting a state or a seed also selects its kind of generator, so only what has moved is set.
  present = random_state();
  has_moved = [any(present{1} ~= state.random{1}, 1); any(present{3} ~= state.random{3}, 1)];
  generators = {@rand, @randn, @rande, @randg, @randp};
  for k = find(has_moved(1, :))
    generators{k}('state', state.random{1}(:, k));
  end
  for k = find(has_moved(2, :))
    generators{k}('seed', state.random{2}(k));
  end
else
  has_moved = ~isequal(rng(), state.random);
  if has_moved
    rng(state.random);
  end
end
if ~any(has_moved(:))
  state.random = [];
  if isempty(names)
    state = [];
  end
end
end

function state = random_state()
if adjoin_is_octave()
  seeds = [rand('seed'), randn('seed'), rande('seed'), randg('seed'), randp('seed')];
  state = {[rand('state'), randn('state'), rande('state'), randg('state'), randp('state')], seeds, ...
           typecast(seeds, 'uint64')}; % a seed's bits may spell NaN
else
  state = rng();
end
end

function adjoin_value = read_global(adjoin_name)
eval(['global ', adjoin_name, '; adjoin_value = ', adjoin_name, ';']);
end

function write_global(adjoin_name, adjoin_value, ~)
eval(['global ', adjoin_name, '; ', adjoin_name, ' = adjoin_value;']);
end
