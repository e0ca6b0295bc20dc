function y = classes(x)
% Integers, logicals, text, complex and sparse values among the active ones.
z = exp(1i * x(1:2)) .* complex(x(3), x(4));
S = sparse([1 2 2], [1 1 2], x(1:3));
S(1, 2) = x(4);
mask = x > 1;
turned = S(end:-1:1, :) * [1; 2] + S([4 2])';
counts = int32([1; 2]);
flags = false(2, 1); flags(2) = true;
B = zeros(2, 2, 2); B(:, 2, :) = [x(1:2), x(3:4)]; B(3) = x(1);
label = sprintf('%g', x(1));
y = [turned; abs(z' * z); real(z) .* imag(z); S * S' * x(counts); sum(x .* mask) + double(int8(x(1) * 10)); x(flags); B(:, end); isempty(label)];
end
