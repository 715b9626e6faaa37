#pragma once

#include "machine/sources.hpp"

namespace gensw::cli {

// A fault with all its repeats, in whichever launch or process.
struct LocatedFinding {
    sim::Finding finding;
    std::vector<Location> locations; // of its parties
    std::vector<std::string> excerpts;
};

class Findings {
public:
    void add(sim::Record record);

    const std::vector<LocatedFinding> &all() const { return all_; }
    uint64_t launches() const { return launches_; }
    std::string text() const;

private:
    void add_finding(sim::Finding finding);

    Sources sources_;
    std::vector<LocatedFinding> all_;
    std::map<std::vector<std::string>, size_t> index_;
    uint64_t launches_ = 0;
};

} // namespace gensw::cli
