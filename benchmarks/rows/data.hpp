// What the rows make their data with. It is the same in every process.
#pragma once

#include "worker/launch.hpp"

#include <algorithm>

namespace bench {

// {element(0), element(1), …}
template <class T, class Element>
std::vector<T> tabulate(int count, Element element)
{
    std::vector<T> values(count);
    for (int i = 0; i < count; i++)
        values[i] = element(i);
    return values;
}

// element(x, y), row by row.
template <class T, class Element>
std::vector<T> tabulate(int width, int height, Element element)
{
    std::vector<T> values(size_t(width) * height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            values[size_t(y) * width + x] = element(x, y);
    return values;
}

// The element nearest to (x, y) in a grid of `width` columns.
template <class T>
T clamped(const std::vector<T> &grid, int width, int height, int x, int y)
{
    return grid[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
}

inline std::vector<float> product(const std::vector<float> &a, const std::vector<float> &b, int n)
{
    std::vector<float> c(a.size());
    for (int row = 0; row < n; row++)
        for (int k = 0; k < n; k++)
            for (int column = 0; column < n; column++)
                c[row * n + column] += a[row * n + k] * b[k * n + column];
    return c;
}

constexpr size_t round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

class Random {
public:
    uint32_t next()
    {
        state_ = state_ * 6364136223846793005u + 1442695040888963407u;
        return state_ >> 32;
    }

    // From 0 to `bound`, which is left out.
    template <class T>
    std::vector<T> integers(int count, uint64_t bound = uint64_t(1) << 8 * sizeof(T))
    {
        return tabulate<T>(count, [&](int) { return next() * bound >> 32; });
    }

    template <class T = float>
    std::vector<T> reals(int count, float low = -1, float high = 1)
    {
        return tabulate<T>(count, [&](int) { return low + (high - low) * 0x1p-24f * int(next() >> 8); });
    }

private:
    uint64_t state_ = 1;
};

} // namespace bench
