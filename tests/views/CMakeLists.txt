opcount_tests(views opcount_render)
