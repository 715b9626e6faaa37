#pragma once

#include "worker/device.hpp"

namespace bench {

// The flops a second of CLBlast's SGEMM on square matrices. Throws if the product is wrong.
double clblast_sgemm_rate(const Device &device);

} // namespace bench
