// An input is a process's spool file, or else a JSON trace.
#include "report_page.hpp"
#include "trace-reader/json_writer.hpp"
#include "trace-reader/replay.hpp"
#include "trace-reader/report.hpp"
#include "util/error.hpp"

#include <sstream>

using namespace gensw;

static std::string json_of(reader::Trace trace)
{
    char *text = nullptr;
    size_t size = 0;
    std::FILE *file = open_memstream(&text, &size);
    reader::write_json(trace, reader::find_groups(trace), file);
    std::fclose(file);
    std::string json(text, size);
    std::free(text);
    return json;
}

static void report(const std::string &json)
{
    std::istringstream stream(json);
    const reader::Summary summary = reader::read_summary(stream);
    reader::text_report(summary, 3);
    cli::report_page(summary, "", 3);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    std::string json;
    try {
        if (size > 0 && data[0] == '{')
            report({data, data + size});
        else
            json = json_of(reader::replay({std::as_bytes(std::span(data, size))}));
    } catch (const Error &) {
        return 0;
    }
    // Whatever the spool held, what we wrote from it must read back.
    if (!json.empty())
        report(json);
    return 0;
}
