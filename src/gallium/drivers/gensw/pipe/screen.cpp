#include "pipe/screen.hpp"

#include "nir/translate.hpp"
#include "pipe/context.hpp"

namespace gensw::pipe {
namespace {

const char *get_name(pipe_screen *)
{
    return "gensw";
}

const void *get_compiler_options(pipe_screen *, pipe_shader_ir, pipe_shader_type)
{
    return nir::compiler_options();
}

void destroy(pipe_screen *screen)
{
    delete static_cast<Screen *>(screen);
}

} // namespace

pipe_screen *create_screen()
{
    auto *screen = new Screen{};
    screen->destroy = destroy;
    screen->get_name = screen->get_vendor = screen->get_device_vendor = get_name;
    screen->get_compiler_options = get_compiler_options;
    screen->context_create = create_context;
    init_capability_functions(*screen);
    init_resource_functions(*screen);
    init_fence_functions(*screen);
    init_query_functions(*screen);
    return screen;
}

} // namespace gensw::pipe
