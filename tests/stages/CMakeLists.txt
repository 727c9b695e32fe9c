opcount_tests(stages opcount_command)
