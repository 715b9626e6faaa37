// Decides which events are kept while collection is paused or a thread is ignored.
//
// A task belongs to the trace if it began while collection ran. Others are only counted, so that each end
// still meets its begin. Ids, groups and relations are always kept, since later tasks may refer to them.
#pragma once

#include "format.hpp"

namespace gensw::collector {

// Records the event, records it as hidden, or drops it.
void submit(spool::Event event);

} // namespace gensw::collector
