// Math functions, and integer mixing with private arrays.
#include "rows/data.hpp"

#include <bit>
#include <numbers>
#include <numeric>

using namespace bench;

namespace {

void sha1_compress(const uint32_t *block, uint32_t *digest)
{
    const uint32_t start[] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
    const uint32_t constants[] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
    uint32_t w[80];
    auto [a, b, c, d, e] = std::tuple(start[0], start[1], start[2], start[3], start[4]);
    for (int t = 0; t < 80; t++) {
        w[t] = t < 16 ? block[t] : std::rotl(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
        const uint32_t f = t / 20 == 0   ? d ^ (b & (c ^ d))
                           : t / 20 == 2 ? (b & c) | (d & (b | c))
                                         : b ^ c ^ d;
        std::tie(a, b, c, d, e) =
            std::tuple(std::rotl(a, 5) + f + e + constants[t / 20] + w[t], a, std::rotl(b, 30), c, d);
    }
    const uint32_t end[] = {a, b, c, d, e};
    std::ranges::transform(start, end, digest, std::plus());
}

uint32_t crc_of_byte(uint32_t crc)
{
    for (int bit = 0; bit < 8; bit++)
        crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    return crc;
}

} // namespace

ROW(black_scholes)
{
    const int n = 1'000'000;
    const float rate = 0.02f, volatility = 0.3f;
    Random random;
    const auto price = random.reals(n, 5, 30), strike = random.reals(n, 1, 100),
               years = random.reals(n, 0.25, 10);
    const auto cdf = [](float d) { return std::erfc(-d / std::numbers::sqrt2_v<float>) / 2; };
    const auto call = tabulate<float>(n, [&](int i) {
        const float spread = volatility * std::sqrt(years[i]),
                    discounted = strike[i] * std::exp(-rate * years[i]);
        const float d = std::log(price[i] / discounted) / spread;
        return price[i] * cdf(d + spread / 2) - discounted * cdf(d - spread / 2);
    });
    return {{n},
            {},
            {input(price), input(strike), input(years), output(call, 1e-4), value(rate), value(volatility)}};
}

ROW(haversine)
{
    const int n = 1 << 19;
    const float latitude = 0.9f, longitude = 0.2f;
    const auto places = Random().reals(2 * n, -1.5, 1.5);
    const auto angles = tabulate<float>(n, [&](int i) {
        const double north = places[2 * i], east = places[2 * i + 1];
        return std::acos(std::sin(north) * std::sin(double(latitude)) +
                         std::cos(north) * std::cos(double(latitude)) * std::cos(east - longitude));
    });
    return {{n}, {256}, {input(places), output(angles, 1e-4), value(latitude), value(longitude)}};
}

ROW(tone_map)
{
    const int n = 1280 * 720;
    const auto in = Random().reals(n, 0, 4);
    const auto out = tabulate<float>(n, [&](int i) { return std::pow(std::tanh(in[i] * 0.7f), 1 / 2.2f); });
    return {{n}, {128}, {input(in), output(out, 1e-5), value(0.7f), value(2.2f), value(n)}};
}

ROW(sha1_block)
{
    const int n = 100'000;
    const auto blocks = Random().integers<uint32_t>(16 * n);
    std::vector<uint32_t> digests(5 * size_t(n));
    for (size_t i = 0; i < n; i++)
        sha1_compress(&blocks[16 * i], &digests[5 * i]);
    return {{n}, {}, {input(blocks), output(digests)}, 1000.0 * n};
}

ROW(monte_carlo)
{
    const int n = 16384, samples = 1000;
    const auto seeds = Random().integers<uint32_t>(n);
    std::vector<uint32_t> states = seeds, hits(n);
    const auto draw = [](uint32_t &state) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        return state >> 17;
    };
    for (int sample = 0; sample < samples; sample++)
        for (int i = 0; i < n; i++) {
            const uint32_t x = draw(states[i]), y = draw(states[i]);
            hits[i] += x * x + y * y < 1u << 30;
        }
    return {{n}, {64}, {input(seeds), output(hits), value(samples)}, 18.0 * n * samples};
}

ROW(crc32)
{
    const int n = 20'000, length = 500;
    auto messages = Random().integers<uint8_t>(n * length);
    const auto table = tabulate<uint32_t>(256, crc_of_byte);
    const auto checksums = tabulate<uint32_t>(n, [&](int i) {
        const uint8_t *message = &messages[size_t(i) * length];
        return ~std::accumulate(message, message + length, ~0u, [&](uint32_t crc, uint8_t byte) {
            return table[uint8_t(crc) ^ byte] ^ crc >> 8;
        });
    });
    return {{n},
            {},
            {input(std::move(messages)), input(table), output(checksums), value(length)},
            4.0 * n * length};
}

ROW(edit_distance)
{
    const int n = 32'000, length = 24;
    Random random;
    const auto words = random.integers<int8_t>(n * length, 4), pattern = random.integers<int8_t>(length, 4);
    const auto distances = tabulate<int>(n, [&](int word) {
        int d[length + 1][length + 1];
        for (int i = 0; i <= length; i++)
            d[i][0] = d[0][i] = i;
        for (int i = 0; i < length; i++)
            for (int j = 0; j < length; j++)
                d[i + 1][j + 1] = std::min(
                    {d[i][j] + (words[word * length + i] != pattern[j]), d[i][j + 1] + 1, d[i + 1][j] + 1});
        return d[length][length];
    });
    return {{n},
            {64},
            {input(words), input(pattern), output(distances), value(length)},
            5.0 * n * length * length};
}
