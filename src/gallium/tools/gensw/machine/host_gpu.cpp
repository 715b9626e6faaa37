#include "machine/host_gpu.hpp"

#include "util/error.hpp"

#include <xf86drm.h>

#include <algorithm>
#include <vector>

namespace gensw::cli {
namespace {

constexpr uint16_t intel = 0x8086;

struct Chip {
    uint16_t device;
    std::string_view family;
};

constexpr Chip chips[] = {
#define CHIPSET(device, family, ...) {device, #family},
#include "pci_ids/crocus_pci_ids.h"
#undef CHIPSET
};

} // namespace

std::string model_of(std::span<const PciId> gpus)
{
    std::string others;
    for (const auto [vendor, device] : gpus) {
        const Chip *chip = std::ranges::find(chips, device, &Chip::device);
        if (vendor == intel && chip != std::end(chips) && chip->family.starts_with("hsw_"))
            return fmt::format("hsw-{}", chip->family.substr(4));
        others += fmt::format("{}{:04x}:{:04x}", others.empty() ? "" : ", ", vendor, device);
    }
    throw Error("this computer has no Haswell GPU for --model host: libdrm reports {}. Name a model instead, "
                "such as hsw-gt2",
                others.empty() ? "no GPU at all" : "only " + others);
}

std::string model_of_host_gpu()
{
    constexpr int most_devices = 64;
    drmDevicePtr devices[most_devices];
    const int count = std::clamp(drmGetDevices2(0, devices, most_devices), 0, most_devices);
    std::vector<PciId> gpus;
    for (const drmDevice *device : std::span(devices, count))
        if (device->bustype == DRM_BUS_PCI)
            gpus.push_back({device->deviceinfo.pci->vendor_id, device->deviceinfo.pci->device_id});
    drmFreeDevices(devices, count);
    return model_of(gpus);
}

} // namespace gensw::cli
