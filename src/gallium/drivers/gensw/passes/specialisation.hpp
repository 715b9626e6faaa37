#pragma once

#include "eu/image_binding.hpp"

namespace gensw::passes {

// What a variant of a kernel may assume about its launches.
struct Specialisation {
    // What is done with a buffer besides plain access.
    enum class Use : uint32_t {
        Plain,
        Streamed, // too large for the caches, and only written
        Tallied,  // only updated by one kind of atomic, so each thread works on a tally of its own
    };
    struct Pointer {
        uint32_t input_offset = 0;
        uint32_t alias_class = 0; // pointers of different classes reach no byte in common
        Use use = Use::Plain;
        bool operator==(const Pointer &) const = default;
    };
    struct Word {
        uint32_t input_offset = 0;
        uint32_t value = 0;
        bool operator==(const Word &) const = default;
    };

    eu::Size3 group_size{};        // zeros if it may vary
    std::vector<Pointer> pointers; // as in Launch::pointers
    std::vector<Word> known_words; // 32-bit arguments
    eu::ImageKinds images;

    bool operator==(const Specialisation &) const = default;

    // Takes the launch's pointers, and reuses the memory that it has.
    void set_pointers(const eu::Launch &launch);
    bool may_alias(const eu::Message &a, const eu::Message &b) const;
};

} // namespace gensw::passes
