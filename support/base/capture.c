#include "support/base/capture.h"

enum { DEFAULT_TIMEOUT = 5 * 60 * 1000 };

static void collect(void *context, enum os_stream stream, struct bytes piece) {
    struct buffer *buffers = context;
    buffer_add(&buffers[stream == OS_STDERR], piece.data, piece.size);
}

struct capture capture_command(struct os_command command) {
    struct buffer buffers[2] = {{0}};
    command.on_output = collect;
    command.context = buffers;
    command.no_input = true;
    if (!command.timeout)
        command.timeout = DEFAULT_TIMEOUT;
    struct os_result result = os_run(&command);
    if (!result.started)
        buffer_add_text(&buffers[1], os_error());
    return (struct capture){result.status == 0, result, buffer_text(&buffers[0]), buffer_text(&buffers[1])};
}

struct capture capture_output(struct strings argv) {
    return capture_command((struct os_command){.argv = argv});
}
