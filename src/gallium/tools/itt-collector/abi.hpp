// What ittnotify's static part shares with a collector. Distributions do not install the header that declares
// it. These layouts hold from version 3.18 on; later versions only append fields, which we never read.
#pragma once

#include <pthread.h>

namespace gensw::collector {

struct ApiEntry {
    const char *name; // null ends the table
    void **function;
    void *loading_stub;
    void *idle_function;
    int group;
};

// The start of __itt_global. Each module that links ittnotify has its own.
struct Module {
    unsigned char magic[8];
    unsigned long version[3];
    long initialisation[3];
    pthread_mutex_t mutex;
    void *library;
    void *error_handler;
    const char **library_path;
    ApiEntry *api;
};

// What an __itt_counter points at.
struct Counter {
    const char *name;
    void *wide_name;
    const char *domain;
    void *wide_domain;
    int type;
    long index;
    int extra1;
    void *extra2;
    Counter *next;
};

} // namespace gensw::collector
