opcount_tests(wrappers)
