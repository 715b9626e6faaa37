// What Mesa's pipe loader finds in pipe_swrast.so. It calls us from a static constructor of Clover.
#include "environment.hpp"
#include "loaded_object.hpp"
#include "pipe/layer_link.hpp"
#include "pipe/screen.hpp"
#include "stock_module.hpp"
#include "util/debug.hpp"
#include "util/error.hpp"

#include "frontend/sw_winsys.h"
#include "util/u_debug.h"

#include <cstdlib>

namespace gensw::target {
namespace {

// Gallium's structures and serialized NIR change from one release to the next.
void check_version(const LoadedObject &client)
{
    const std::string version = client.mesa_version();
    if (!version.empty() && version != PACKAGE_VERSION)
        throw Error("this build is for Clover of Mesa {}, but {} is of Mesa {}", PACKAGE_VERSION,
                    client.path(), version);
}

// Mesa's software OpenGL fails on a GALLIUM_DRIVER that it does not know, hence the second way.
bool is_selected()
{
    const char *driver = std::getenv("GALLIUM_DRIVER");
    return driver && *driver ? driver == std::string_view("gensw")
                             : debug_get_bool_option("GENSW_OPENCL", false);
}

pipe_screen *create_screen(sw_winsys *, const pipe_screen_config *config, bool for_vulkan)
try {
    const LoadedObject client(__builtin_return_address(0));
    const LoadedObject self(reinterpret_cast<const void *>(is_selected));
    leave_inherited_cache();
    if (!is_selected())
        return create_stock_screen(client.folder() + "/gallium-pipe", self.path(), config, for_vulkan);
    check_version(client);
    enter_environment(self.folder(), __builtin_return_address(0));
    return pipe::create_screen();
} catch (const std::exception &error) {
    warn(error.what());
    return nullptr;
}

// We draw to no window, but the loader wants a window system before it asks for a screen.
sw_winsys *create_winsys()
{
    static constinit sw_winsys winsys{.destroy = [](sw_winsys *) {}};
    return &winsys;
}

} // namespace
} // namespace gensw::target

#pragma GCC visibility push(default)
extern "C" {

extern const sw_driver_descriptor swrast_driver_descriptor = {
    .create_screen = gensw::target::create_screen,
    .winsys = {{"null", gensw::target::create_winsys}, {}},
};

// For our loader layer.
const gensw::pipe::LayerLink *gensw_link_layer()
{
    return &gensw::pipe::link_layer();
}
}
#pragma GCC visibility pop
