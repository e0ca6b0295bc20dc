function y = octave_syntax(x, n = 3)
  # Octave's own syntax.
  y = 0; k = 0;
  do
    k++;
    y += x(k) ^ 2;
    y *= 1.5;
  until k >= n || !isfinite(y)
  unwind_protect
    if ((m = numel(x)) != 0 && "a\tb"(2) == "\t")
      y -= (x .* x)(m) + size(x)(1) * x'(end);
    endif
  unwind_protect_cleanup
    a = b = y * x(1);
  end_unwind_protect
  z = x; z(2:3) .*= a;
  y = b + \ # an old continuation
      sum(z(--k:end));
endfunction
