# rattler-build build --recipe cmake/conda --channel conda-forge --output-dir build/conda-package
package:
  name: count-instrument
  version: 0.1.0

source:
  path: ../..

requirements:
  build:
    # Clang compiles, as in `./dev`, with this GCC's C++ library.
    - clangxx 22.*
    - gxx_linux-64 12.*
    - sysroot_linux-64 2.28.*
    - cmake
    - ninja
  host:
    - clangdev 22.*
    - llvmdev 22.*
    - cli11
    - gmp
    - nlohmann_json
    - zstd
  run:
    # For Clang's own headers, which the parser reads whichever compiler builds the program.
    - clang-22
    - llvm-openmp 22.*

tests:
  - requirements:
      run:
        - gxx
    script:
      - count-instrument profile $PREFIX/share/doc/count-instrument/samples/triad.cpp --args '1000 10' -- -O2

about:
  summary: Exact per-line operation counts and bytes touched for C, C++ and CUDA programs
