function test_rules_solvers()
check_rules('quadrature');
check_rules('equations');
check_rules('odes');
end
