// Takes a spool's files apart into threads and events. The bytes may be cut short or damaged anywhere.
#pragma once

#include "itt-collector/format.hpp"

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace gensw::reader {

using Bytes = std::span<const std::byte>;

struct TimedEvent : spool::Event {
    uint64_t call_time = 0;
    uint64_t time() const { return stamp ? stamp : call_time; }
};

// One thread's events, in the order of its calls.
class EventStream {
public:
    void add_chunk(Bytes records) { chunks_.push_back(records); }

    // Returns false at the end. A chunk is read up to its first damaged record.
    bool next(TimedEvent &event);
    bool damaged() const { return damaged_; }

private:
    std::vector<Bytes> chunks_;
    size_t current_ = 0;
    bool damaged_ = false;
};

struct ProcessFile {
    spool::FileHeader header;
    std::map<uint32_t, EventStream> threads;
    bool truncated = false;
};

// Nothing if the file is too short for a header or was never written. Throws if it is of another format.
std::optional<ProcessFile> parse_process_file(Bytes bytes);

// Keeps the files of a spool mapped.
class SpoolFolder {
public:
    explicit SpoolFolder(const std::string &path);
    SpoolFolder(const SpoolFolder &) = delete;
    ~SpoolFolder();

    const std::vector<Bytes> &files() const { return files_; }

private:
    std::vector<Bytes> files_;
};

} // namespace gensw::reader
