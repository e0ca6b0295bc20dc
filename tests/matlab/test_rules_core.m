function test_rules_core()
%TEST_RULES_CORE The rules for operators, reductions, shapes and containers agree with differences.
check_rules('operators');
check_rules('reductions');
check_rules('shapes');
check_rules('collections');
end
