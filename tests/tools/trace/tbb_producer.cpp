// Makes no ITT call itself: oneTBB describes the flow graph as groups, and each run of a node as a task.
#define TBB_USE_PROFILING_TOOLS 2
#include <oneapi/tbb/flow_graph.h>

int main()
{
    tbb::flow::graph graph;
    tbb::flow::function_node<int> node(graph, tbb::flow::unlimited, [](int) {});
    for (int message = 0; message < 25; ++message)
        node.try_put(message);
    graph.wait_for_all();
}
