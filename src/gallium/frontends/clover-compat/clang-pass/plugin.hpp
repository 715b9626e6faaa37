// What the plugin library exports besides LLVM's entry point.
#pragma once

// The library's own absolute path.
extern "C" [[gnu::visibility("default")]] const char *gensw_clang_pass_path();
