// The library's one export. ittnotify calls it once for each module of the program that is instrumented.
#include "abi.hpp"
#include "calls.hpp"
#include "recorder.hpp"

#include <cerrno>

extern "C" [[gnu::visibility("default")]] void __itt_api_init(gensw::collector::Module *module,
                                                              int /*groups*/)
{
    using namespace gensw::collector;

    const int callers_errno = errno;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_recording);
    errno = callers_errno;

    // By name, since the table differs between versions.
    for (const ApiEntry *entry = module->api; entry->name; ++entry) {
        void *ours = find_call(entry->name);
        *entry->function = ours ? ours : entry->idle_function;
    }
}
