"""From Python to shared libraries: Numba gives one program of LLVM IR, which each platform compiles."""
