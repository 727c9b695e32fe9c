opcount_tests(fit opcount_fit)

add_subdirectory(benchmark)
