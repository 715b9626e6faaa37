#pragma once

#include <string>

// What a shell command writes to stdout when `input` is its stdin. Throws if it fails.
std::string output_of(const std::string &command, const std::string &input);

// Clang as Clover runs it, from stdin to stdout. Meson names the program in $CLANG.
inline const std::string clang_command =
    "\"$CLANG\" -target spir64 -x cl -cl-std=CL1.2 -O0 -Xclang -no-opaque-pointers -emit-llvm -o - - ";
