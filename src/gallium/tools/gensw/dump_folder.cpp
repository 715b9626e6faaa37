#include "dump_folder.hpp"

#include "util/error.hpp"

#include <algorithm>
#include <filesystem>

namespace gensw::cli {

std::vector<Dump> list_dumps(const std::string &folder, const std::string &extension)
{
    std::vector<Dump> dumps;
    std::error_code error;
    for (const auto &entry : std::filesystem::directory_iterator(folder, error))
        if (const std::string stem = entry.path().stem(); entry.path().extension() == extension)
            dumps.push_back({stem.substr(0, stem.find('-')), stem, entry.path()});
    if (error)
        throw Error("cannot read the folder {}: {}", folder, error.message());
    std::ranges::sort(dumps, {}, &Dump::stem);
    return dumps;
}

} // namespace gensw::cli
