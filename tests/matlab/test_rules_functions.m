function test_rules_functions()
check_rules('elementary');
check_rules('special');
check_rules('signals');
check_rules('polynomials');
check_rules('interpolation');
end
