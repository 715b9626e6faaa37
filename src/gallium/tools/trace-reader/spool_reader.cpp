#include "spool_reader.hpp"

#include "util/error.hpp"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/mman.h>
#include <unistd.h>

namespace gensw::reader {
namespace {

using namespace spool;

template <class T>
bool take(Bytes &bytes, T &value)
{
    if (bytes.size() < sizeof value)
        return false;
    std::memcpy(static_cast<void *>(&value), bytes.data(), sizeof value);
    bytes = bytes.subspan(sizeof value);
    return true;
}

Bytes after(Bytes bytes, size_t count)
{
    return bytes.subspan(std::min(count, bytes.size()));
}

bool decode(const RecordHeader &header, Bytes parts, TimedEvent &event)
{
    event = {
        {header.kind, header.detail, header.scope, (header.flags & hidden) != 0, header.domain, header.name},
        header.time};
    if (((header.flags & has_id) && !take(parts, event.id)) ||
        ((header.flags & has_other) && !take(parts, event.other)) ||
        ((header.flags & has_stamp) && !take(parts, event.stamp)))
        return false;
    event.payload = parts.data();
    event.payload_bytes = parts.size();
    return header.kind <= Kind::detach;
}

Bytes map_file(const std::filesystem::path &path)
{
    const size_t size = std::filesystem::file_size(path);
    if (size == 0)
        return {};
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    void *memory = descriptor < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const int error = errno;
    close(descriptor);
    if (memory == MAP_FAILED)
        throw Error("cannot read '{}': {}", path.string(), std::strerror(error));
    return {static_cast<const std::byte *>(memory), size};
}

} // namespace

bool EventStream::next(TimedEvent &event)
{
    for (; current_ < chunks_.size(); ++current_) {
        Bytes &chunk = chunks_[current_];
        Bytes rest = chunk;
        RecordHeader header{};
        if (!take(rest, header) || header.bytes == 0)
            continue;
        if (header.bytes >= sizeof header && header.bytes <= chunk.size() &&
            decode(header, rest.first(header.bytes - sizeof header), event)) {
            chunk = after(chunk, round_up(header.bytes, alignof(RecordHeader)));
            return true;
        }
        damaged_ = true;
    }
    return false;
}

std::optional<ProcessFile> parse_process_file(Bytes bytes)
{
    ProcessFile file;
    if (Bytes start = bytes; !take(start, file.header) || file.header.magic == 0)
        return std::nullopt;
    if (file.header.magic != file_magic)
        throw Error("a file in the spool was not written by gensw's collector");
    if (file.header.version != format_version)
        throw Error("the spool has format version {}, but this gensw reads version {}", file.header.version,
                    format_version);

    for (bytes = after(bytes, page_bytes); !bytes.empty();) {
        Bytes records = bytes;
        ChunkHeader chunk;
        // A thread that was stopped before it could label its chunk leaves blank pages.
        if (!take(records, chunk) || chunk.magic != chunk_magic || chunk.bytes < page_bytes) {
            bytes = after(bytes, page_bytes);
            continue;
        }
        file.truncated |= chunk.bytes > bytes.size();
        file.threads[chunk.thread].add_chunk(
            records.first(std::min(records.size(), chunk.bytes - sizeof chunk)));
        bytes = after(bytes, chunk.bytes);
    }
    return file;
}

SpoolFolder::SpoolFolder(const std::string &path)
{
    std::error_code error;
    for (const auto &entry : std::filesystem::directory_iterator(path, error))
        if (entry.path().extension() == file_suffix)
            files_.push_back(map_file(entry.path()));
    if (error)
        throw Error("cannot read the spool '{}': {}", path, error.message());
}

SpoolFolder::~SpoolFolder()
{
    for (const Bytes file : files_)
        if (!file.empty())
            munmap(const_cast<std::byte *>(file.data()), file.size());
}

} // namespace gensw::reader
