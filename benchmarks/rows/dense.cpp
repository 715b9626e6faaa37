// Dense linear algebra, and other loops of multiply-adds in float and double.
#include "rows/data.hpp"

using namespace bench;

namespace {

Launch matrix_product(int n, std::vector<size_t> global, std::vector<size_t> local)
{
    Random random;
    const auto a = random.reals(n * n), b = random.reals(n * n), c = product(a, b, n);
    return {std::move(global),
            std::move(local),
            {input(a), input(b), output(c, 1e-4), value(n)},
            1.0 * n * n * n};
}

} // namespace

ROW(matmul_naive)
{
    return matrix_product(400, {400, 400}, {});
}

ROW(matmul_tiled)
{
    return matrix_product(448, {448, 448}, {16, 16});
}

ROW(matmul_blocked)
{
    return matrix_product(512, {128, 128}, {8, 8});
}

ROW(matrix_vector)
{
    const int rows = 3001, columns = 2500;
    Random random;
    auto matrix = random.reals(rows * columns), x = random.reals(columns);
    const auto y = tabulate<float>(rows, [&](int row) {
        double sum = 0;
        for (int k = 0; k < columns; k++)
            sum += matrix[row * columns + k] * x[k];
        return sum;
    });
    return {{round_up(rows, 64)},
            {64},
            {input(std::move(matrix)), input(x), output(y, 1e-3), value(rows), value(columns)}};
}

ROW(nbody)
{
    const int n = 3072;
    const auto bodies = Random().reals(4 * n, 0, 1);
    std::vector<float> accelerations(bodies.size());
    for (int i = 0; i < 4 * n; i += 4)
        for (int j = 0; j < 4 * n; j += 4) {
            const float d[] = {bodies[j] - bodies[i], bodies[j + 1] - bodies[i + 1],
                               bodies[j + 2] - bodies[i + 2]};
            const float square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 0.1f;
            const float pull = bodies[j + 3] / (square * std::sqrt(square));
            for (int axis = 0; axis < 3; axis++)
                accelerations[i + axis] += d[axis] * pull;
        }
    return {{n}, {64}, {input(bodies), output(accelerations, 2e-3), value(n), value(0.1f)}, 13.0 * n * n};
}

ROW(kmeans_assign)
{
    const int n = 100'000, clusters = 20, features = 12;
    // Whole numbers, so that no rounding decides between two centres.
    Random random;
    const auto points = random.integers<float>(n * features, 200),
               centres = random.integers<float>(clusters * features, 200);
    const auto nearest = tabulate<int>(n, [&](int point) {
        float distances[clusters] = {};
        for (int c = 0; c < clusters; c++)
            for (int f = 0; f < features; f++) {
                const float d = points[point * features + f] - centres[c * features + f];
                distances[c] += d * d;
            }
        return std::ranges::min_element(distances) - distances;
    });
    return {{round_up(n, 128)},
            {128},
            {input(points), input(centres), output(nearest), value(n), value(clusters), value(features)},
            2.0 * n * clusters * features};
}

ROW(integrate_pi)
{
    const int n = 8192, steps = 2000;
    const double width = 1.0 / n / steps;
    // The midpoint rule is exact to far below the tolerance, so the integral itself is the reference.
    const auto sums = tabulate<double>(
        n, [&](int i) { return 4 * (std::atan((i + 1.0) / n) - std::atan(1.0 * i / n)) / width; });
    return {{n}, {64}, {output(sums, 1e-9), value(steps), value(width)}, 2.0 * 5 * n * steps};
}

ROW(polynomial)
{
    const int n = 250'000, terms = 100;
    Random random;
    const auto x = random.reals<double>(n), coefficients = random.reals<double>(terms);
    std::vector<double> y(n);
    for (const double coefficient : coefficients)
        for (int i = 0; i < n; i++)
            y[i] = y[i] * x[i] + coefficient;
    return {{n}, {}, {input(x), input(coefficients), output(y, 1e-12), value(terms)}, 2.0 * n * terms};
}
