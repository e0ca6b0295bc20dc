function y = adjoin_flipped(x)
%ADJOIN_FLIPPED x, flipped along every dimension.
y = reshape(x(end:-1:1), size(x));
end
