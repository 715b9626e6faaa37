// The driver's tracks in modelled time, without a model.
#include "producer.hpp"

#include "trace/timeline.hpp"

SCENARIO(modelled_time)
{
    for (const char *run : {"first", "second"}) {
        gensw::trace::Timeline timeline(500e6);
        timeline.task("EU 0", run, 1000, 500'001'000);
        timeline.counter("EU active", 0, 0.5);
    }
}
