opcount_tests(launcher)
