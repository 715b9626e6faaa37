// A Gallium client of the smallest kind. It sees nothing of the driver but pipe_screen and pipe_context.
#pragma once

#include "pipe/p_context.h"
#include "pipe/p_screen.h"
#include "pipe/p_shader_tokens.h"
#include "pipe/p_state.h"

#include <string>
#include <vector>

class Client {
public:
    Client();
    Client(const Client &) = delete;
    ~Client();

    pipe_screen *const screen;
    pipe_context *const context;
    std::string messages; // what the debug callback was told

    // Resources last as long as the client.
    pipe_resource *create(const pipe_resource &shape);
    pipe_resource *buffer(const std::vector<uint32_t> &words);
    std::vector<uint32_t> read(pipe_resource *buffer);

    // Null if the driver refuses it. The state is bound, and lasts as long as the client.
    void *load(const std::string &tgsi, unsigned local_bytes = 0, unsigned input_bytes = 0);
    void bind_buffer(unsigned slot, pipe_resource *buffer, unsigned offset = 0);

    // Returns what the fence says.
    bool launch(const pipe_grid_info &grid);

private:
    std::vector<pipe_resource *> resources_;
    std::vector<void *> states_;
};

std::vector<tgsi_token> tokens_of(const std::string &tgsi);
pipe_resource buffer_shape(unsigned bytes);

// One group of `count` work-items.
pipe_grid_info row_of(unsigned count);
