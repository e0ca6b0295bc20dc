function adjoin_require_count(given, wanted)
%ADJOIN_REQUIRE_COUNT Raise an error unless a derivative has as many elements in each direction as its value.
if given ~= wanted
  error('adjoin:derivative', ['a derivative has %g elements, but its value has %d\n', ...
        'help: a seed, and what a hand-written rule returns, must have the shape of the value'], ...
        given, wanted);
end
end
