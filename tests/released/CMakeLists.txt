opcount_tests(released)
