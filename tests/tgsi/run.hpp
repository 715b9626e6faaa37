// Runs TGSI text on the host.
#pragma once

#include "tgsi/shader.hpp"

#include <string>
#include <vector>

using Words = std::vector<uint32_t>;

// Runs one group of `items`. Each vector is a BUFFER, and `constants` is CONST[0].
void run(const gensw::tgsi::Shader &shader, unsigned items, std::vector<Words *> buffers,
         Words constants = {});

// Runs `body` once for each word, which it finds in TEMP[0].x and replaces there. It may use TEMP[0..7],
// ADDR[0], and IMM[0] = {0, 1, 2, 3} and IMM[1] = {4, 5, 10, 100}. `after_end` takes subroutines; the first
// instruction of `body` is number 2.
Words map_words(const std::string &body, Words words, const std::string &declarations = "",
                const std::string &after_end = "");

void check_words(const Words &actual, const Words &expected, const char *file, int line);
#define assert_words(actual, ...) check_words(actual, __VA_ARGS__, __FILE__, __LINE__)
