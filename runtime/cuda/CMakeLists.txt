target_sources(opcount PRIVATE launch.cpp)
