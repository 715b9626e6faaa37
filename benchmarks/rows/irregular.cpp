// Divergent and ragged loops, gathers and transposed access.
#include "rows/data.hpp"

#include <numeric>

using namespace bench;

namespace {

Launch transposition(int width, int height)
{
    auto in = Random().reals(width * height);
    auto out = tabulate<float>(height, width, [&](int y, int x) { return in[y * width + x]; });
    return {{round_up(width, 16), round_up(height, 16)},
            {16, 16},
            {input(std::move(in)), output(std::move(out)), value(width), value(height)}};
}

} // namespace

ROW(mandelbrot)
{
    const int width = 800, height = 600, limit = 200;
    const float left = -2.2f, top = -1.2f, step = 0.004f;
    const auto counts = tabulate<int>(width, height, [&](int px, int py) {
        const float cx = left + px * step, cy = top + py * step;
        int count = 0;
        for (float x = 0, y = 0; count < limit && x * x + y * y <= 4; count++)
            std::tie(x, y) = std::pair(x * x - y * y + cx, 2 * x * y + cy);
        return count;
    });
    return {{width, height},
            {},
            {output(counts), value(left), value(top), value(step), value(limit)},
            10.0 * std::accumulate(counts.begin(), counts.end(), 0.0)};
}

ROW(collatz)
{
    const int n = 100'000;
    std::vector<uint32_t> steps(n);
    for (uint64_t start = 2; start <= n; start++) {
        uint64_t x = start;
        for (; x >= start; x = x % 2 ? 3 * x + 1 : x / 2)
            steps[start - 1]++;
        steps[start - 1] += steps[x - 1];
    }
    return {{n}, {}, {output(steps)}, 8.0 * std::accumulate(steps.begin(), steps.end(), 0.0)};
}

ROW(sparse_matrix_vector)
{
    const int rows = 100'000;
    Random random;
    std::vector<int> starts = {0};
    for (int row = 0; row < rows; row++)
        starts.push_back(starts.back() + 1 + random.next() % (random.next() % 64 == 0 ? 4000 : 16));
    auto columns = random.integers<int>(starts.back(), rows);
    auto values = random.reals(starts.back()), x = random.reals(rows);
    const auto y = tabulate<float>(rows, [&](int row) {
        double sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            sum += values[k] * x[columns[k]];
        return sum;
    });
    return {{round_up(rows, 128)},
            {128},
            {input(starts), input(std::move(columns)), input(std::move(values)), input(x), output(y, 1e-3),
             value(rows)}};
}

ROW(binary_search)
{
    const int n = 100'000, searches = 300'000;
    Random random;
    const auto sorted = tabulate<int>(n, [&](int i) { return 3 * i + random.next() % 3; });
    const auto keys = random.integers<int>(searches, 3 * n);
    const auto places =
        tabulate<int>(searches, [&](int i) { return sorted[keys[i] / 3] == keys[i] ? keys[i] / 3 : -1; });
    return {{searches}, {}, {input(sorted), input(keys), output(places), value(n)}, 6.0 * 17 * searches};
}

ROW(gather)
{
    const int n = 1 << 22, entries = 1 << 20;
    Random random;
    const auto table = random.reals(entries);
    auto indices = random.integers<uint32_t>(n, entries);
    auto out = tabulate<float>(n, [&](int i) { return table[indices[i]]; });
    return {{n}, {128}, {input(table), input(std::move(indices)), output(std::move(out))}};
}

ROW(transpose_naive)
{
    return transposition(2048, 2048);
}

ROW(transpose_tiled)
{
    return transposition(2500, 1700);
}

ROW(move_particles)
{
    const int n = 1'000'000;
    const float dt = 0.01f;
    auto before = Random().reals(6 * n), after = before;
    for (int i = 0; i < 6 * n; i += 6) {
        after[i + 4] -= 9.81f * dt;
        for (int axis = 0; axis < 3; axis++)
            after[i + axis] += after[i + 3 + axis] * dt;
    }
    return {{n}, {}, {updated(std::move(before), std::move(after), 1e-6), value(dt)}};
}
