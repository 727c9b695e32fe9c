# Each file in assets/ becomes a string named after it.
file(GLOB assets CONFIGURE_DEPENDS assets/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
set(definitions "")
foreach(asset IN LISTS assets)
  cmake_path(GET asset FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${asset} text)
  string(APPEND definitions "const char opcount::${name}[] = R\"asset(${text})asset\";\n")
endforeach()
file(CONFIGURE OUTPUT assets.cpp CONTENT "#include \"html/assets.h\"\n@definitions@" @ONLY)
target_sources(opcount_html PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)

# The ceilings are measured at full speed, whatever the build type.
set_source_files_properties(ceilings.cpp TARGET_DIRECTORY opcount_html PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=fast" SKIP_PRECOMPILE_HEADERS ON)
