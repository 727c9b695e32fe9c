opcount_tests(footprints)
