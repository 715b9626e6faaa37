#include "jit/target.hpp"

#include "util/error.hpp"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Host.h>

#include <algorithm>
#include <cstdlib>

namespace gensw::jit {
namespace {

struct Level {
    std::string_view name;
    std::string_view needs;
    passes::Machine machine;
};

// Each level also needs what the ones before it do.
constexpr Level levels[] = {
    {"sse2", "sse2", {16, 16, false, false, false}},
    {"avx2", "avx2 fma f16c bmi bmi2 lzcnt popcnt", {32, 16, true, false, true}},
    {"avx512", "avx512f avx512bw avx512cd avx512dq avx512vl", {64, 32, true, true, true}},
};

Target detect()
{
    const char *setting = std::getenv("GENSW_ISA");
    const std::string_view ceiling = setting && *setting ? setting : "avx512";
    if (std::ranges::find(levels, ceiling, &Level::name) == std::end(levels))
        throw Error("GENSW_ISA is '{}', but must be avx512, avx2 or sse2", ceiling);

    llvm::StringMap<bool> present;
    llvm::sys::getHostCPUFeatures(present);
    Target target{.cpu = llvm::sys::getHostCPUName().str()};
    for (const Level &level : levels) {
        llvm::SmallVector<llvm::StringRef> needs;
        llvm::StringRef(level.needs).split(needs, ' ');
        if (!std::ranges::all_of(needs, [&](llvm::StringRef feature) { return present.lookup(feature); }))
            break;
        for (const llvm::StringRef feature : needs)
            target.features += "+" + feature.str() + ",";
        target.isa = level.name;
        target.machine = level.machine;
        if (level.name == ceiling)
            break;
    }
    // LLVM would otherwise turn the gathers that we ask for into a branch a lane.
    target.features += target.machine.has_gathers ? "+fast-gather" : "+sse";
    return target;
}

} // namespace

const Target &host_target()
{
    static const Target &target = *new Target(detect());
    return target;
}

} // namespace gensw::jit
