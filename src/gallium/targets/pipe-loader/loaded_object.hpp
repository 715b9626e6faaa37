// A shared library or executable of this process.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gensw::target {

class LoadedObject {
public:
    // The one that holds `address`.
    explicit LoadedObject(const void *address);

    // Absolute, with no symbolic link in it.
    const std::string &path() const { return path_; }
    std::string folder() const { return path_.substr(0, path_.rfind('/')); }

    // The release that it names in Clover's platform version; empty if it is some other Gallium client.
    std::string mesa_version() const;

private:
    std::string path_;
    std::vector<std::string_view> constant_segments_;
};

// As LoadedObject::path(); empty if there is no such file.
std::string real_path(const std::string &path);

} // namespace gensw::target
