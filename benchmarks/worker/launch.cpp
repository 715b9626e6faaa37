#include "worker/launch.hpp"

#include <fstream>
#include <iterator>
#include <stdexcept>

namespace bench {

Rows &rows()
{
    static Rows all;
    return all;
}

std::string read_source(const std::string &path)
{
    std::ifstream file(path);
    if (!file)
        throw std::runtime_error("cannot read " + path);
    return {std::istreambuf_iterator<char>(file), {}};
}

} // namespace bench
