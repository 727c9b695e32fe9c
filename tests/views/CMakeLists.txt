opcount_tests(views opcount_compare opcount_html)

add_subdirectory(benchmark)
