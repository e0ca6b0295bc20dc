function r = hidden(v)
r = exp(v / 3);
end
