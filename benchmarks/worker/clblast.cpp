#include "worker/clblast.hpp"

#include "rows/data.hpp"

#include <dlfcn.h>

namespace bench {
namespace {

// From clblast_c.h. The library is loaded by name, since nothing else needs it installed.
constexpr int row_major = 101, not_transposed = 111;
using Sgemm = int(int layout, int a_transposed, int b_transposed, size_t m, size_t n, size_t k, float alpha,
                  cl_mem a, size_t a_offset, size_t a_pitch, cl_mem b, size_t b_offset, size_t b_pitch,
                  float beta, cl_mem c, size_t c_offset, size_t c_pitch, cl_command_queue *, cl_event *);

Sgemm *load_sgemm()
{
    void *library = dlopen("libclblast.so.1", RTLD_NOW);
    void *function = library ? dlsym(library, "CLBlastSgemm") : nullptr;
    if (!function)
        throw std::runtime_error(dlerror());
    return reinterpret_cast<Sgemm *>(function);
}

} // namespace

double clblast_sgemm_rate(const Device &device)
{
    const int n = 1024, attempts = 6;
    Sgemm *sgemm = load_sgemm();
    Random random;
    std::vector<float> a = random.reals(n * n), b = random.reals(n * n), c(a.size());
    const auto upload = [&](std::vector<float> &matrix) {
        return cl::Buffer(device.context, CL_MEM_COPY_HOST_PTR, sizeof(float) * n * n, matrix.data());
    };
    const cl::Buffer a_buffer = upload(a), b_buffer = upload(b), c_buffer = upload(c);

    cl_command_queue queue = device.queue();
    double best = INFINITY;
    for (int i = 0; i < attempts; i++) {
        const double start = now().wall;
        if (const int status = sgemm(row_major, not_transposed, not_transposed, n, n, n, 1, a_buffer(), 0, n,
                                     b_buffer(), 0, n, 0, c_buffer(), 0, n, &queue, nullptr))
            throw cl::Error(status, "CLBlastSgemm");
        device.queue.finish();
        best = std::min(best, now().wall - start);
    }

    device.queue.enqueueReadBuffer(c_buffer, CL_TRUE, 0, sizeof(float) * n * n, c.data());
    if (const std::string mismatch = first_mismatch(product(a, b, n), c.data(), 1e-3); !mismatch.empty())
        throw std::runtime_error("wrong product: " + mismatch);
    return 2.0 * n * n * n / best;
}

} // namespace bench
