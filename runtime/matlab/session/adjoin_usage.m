function adjoin_usage(driver)
%ADJOIN_USAGE Raise the error for a driver that was called without a function or a seed.
error('adjoin:usage', '%s needs a function and a seed\nhelp: call it as %s(@f, 1, x1, x2, ...)', driver, ...
      driver);
end
