function [derivatives, values] = adjoin_slots(roles)
%ADJOIN_SLOTS Where derivatives and values stand in a tangent's arguments or results, which have these roles.
is_varied = roles == '1' | roles == 'c';
values = cumsum(is_varied + 1);
derivatives = values(is_varied) - 1;
end
