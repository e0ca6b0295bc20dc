spring = 2.5 * pi;
