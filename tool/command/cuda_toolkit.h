// Where the CUDA toolkit is.
#pragma once
#include <filesystem>
#include <string>

namespace opcount {

/// `compiler` if that is given, or else $CUDACXX, the nvcc on PATH, or the one under $CUDA_PATH or
/// /usr/local/cuda. Empty if there is none.
std::filesystem::path find_nvcc(const std::string& compiler);

/// The folder that holds nvcc's `include` and libraries. Throws InputError if there is no nvcc.
std::filesystem::path toolkit_of(const std::string& compiler);

/// The folder that holds `cub/`, or empty.
std::filesystem::path cub_folder(const std::filesystem::path& toolkit);

}  // namespace opcount
