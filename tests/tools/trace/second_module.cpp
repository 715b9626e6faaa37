// Has its own copy of ittnotify, and so its own handles.
#include "producer.hpp"

extern "C" [[gnu::visibility("default")]] void play()
{
    const __itt_domain *own_domain = __itt_domain_create("test");
    __itt_task_begin(own_domain, __itt_null, id(1), name("in the module"));
    __itt_task_end(own_domain);
}
