function y = state(x)
% Globals through calls and handles, and a persistent table.
global state_gain state_log
state_gain = x(1); state_log = [];
for k = 2:3, note(x(k)); end
y = sum(arrayfun(@(k) gained(k), 1:2)) + state_log * state_log' + weights() * x;
state_gain = 2;
y = y * state_gain;
end

function note(v)
global state_gain state_log
state_log(end + 1) = v * state_gain;
end

function r = gained(k)
global state_gain
r = k * state_gain^2;
end

function w = weights()
persistent table
if isempty(table), table = [1 2 3 4]; end
w = table;
end
