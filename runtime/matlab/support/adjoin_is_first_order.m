function is = adjoin_is_first_order(~)
%ADJOIN_IS_FIRST_ORDER True, but its rule gives false: so a shortcut is left once X is differentiated again.
is = true;
end
