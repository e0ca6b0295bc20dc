function test_rules_linear_algebra()
check_rules('solves');
check_rules('factorisations');
check_rules('norms');
end
