#pragma once

#include <xmmintrin.h>

namespace gensw {

// While it lives the thread rounds to nearest, keeps denormals and traps nothing, whatever the application
// chose.
class DefaultFloatMode {
public:
    DefaultFloatMode() { _mm_setcsr(default_mode); }
    ~DefaultFloatMode() { _mm_setcsr(saved_); }
    DefaultFloatMode(const DefaultFloatMode &) = delete;
    DefaultFloatMode &operator=(const DefaultFloatMode &) = delete;

private:
    static constexpr unsigned default_mode = 0x1f80;
    unsigned saved_ = _mm_getcsr();
};

} // namespace gensw
