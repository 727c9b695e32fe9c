# Counted programs are built with the installation's include and lib folders on their search paths. The
# environment's own would then displace the user's MPI, BLAS or OpenMP, so the installation has a prefix to itself.
own=$PREFIX/libexec/count-instrument
CC=clang-22 CXX=clang++-22 cmake -S . -B build -G Ninja $CMAKE_ARGS -DBUILD_TESTING=OFF -DCMAKE_UNITY_BUILD=ON
cmake --build build --parallel "$CPU_COUNT"
cmake --install build --prefix "$own"

mkdir -p "$PREFIX"/{bin,lib/cmake,lib/pkgconfig}
ln -sr "$PREFIX/lib/clang" "$own/lib/"
ln -sr "$own/bin/count-instrument" "$PREFIX/bin/"
ln -sr "$own/lib/cmake/count-instrument" "$PREFIX/lib/cmake/"
sed '/^prefix=/s#$#/libexec/count-instrument#' "$own/lib/pkgconfig/count-instrument.pc" \
  >"$PREFIX/lib/pkgconfig/count-instrument.pc"
cp -r "$own/share" "$PREFIX/"
rm -r "$own/share" "$own/lib/pkgconfig"
