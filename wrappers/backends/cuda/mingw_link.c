#include "wrappers/backends/cuda/mingw_link.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/fatbin.h"
#include "wrappers/options/outputs.h"

#include <string.h>

#define MODULE_SYMBOL "__cudaRegisterLinkedBinary"
#define MODULE_PREFIX "__nv_"

enum { LONGEST_ID = 16, LARGEST_OBJECT = 2047 * MEBIBYTE };

struct cuda_module cuda_mingw_module_of(struct bytes object) {
    struct bytes fatbin = fatbin_find(object);
    const char *symbol = bytes_find(object, bytes_of_text(MODULE_SYMBOL MODULE_PREFIX));
    const char *digits =
        symbol ? bytes_text(object, (size_t)(symbol - object.data) + strlen(MODULE_SYMBOL MODULE_PREFIX)) : "";
    size_t count = strspn(digits, "0123456789abcdef");
    if (!fatbin.data || !count || count > LONGEST_ID || digits[count])
        return (struct cuda_module){0};
    return (struct cuda_module){text_concat(MODULE_PREFIX, digits), fatbin};
}

void cuda_mingw_name_module(const char *path, const char *seed) {
    struct bytes object = file_read(path, "object", LARGEST_OBJECT), rest = object;
    const char *id = cuda_mingw_module_of(object).id;
    if (!id)
        return;
    for (const char *at; (at = bytes_find(rest, bytes_of_text(id)));) {
        for (size_t i = strlen(MODULE_PREFIX); id[i]; i++)
            ((char *)at)[i] = seed[i - strlen(MODULE_PREFIX)];
        rest = (struct bytes){at + 1, rest.size - (size_t)(at + 1 - rest.data)};
    }
    file_write(path, object);
}

struct link_inputs {
    LIST_OF(struct cuda_module);
};

static struct link_inputs read_inputs(struct strings paths) {
    struct link_inputs inputs = {0};
    LIST_FOR_EACH(path, paths) {
        struct bytes object = file_read(*path, "object", LARGEST_OBJECT);
        if (text_after(object.data, "!<"))
            fail("%s is an archive, and the mingw back end links device code from objects only; name those", *path);
        struct cuda_module module = cuda_mingw_module_of(object);
        if (module.id)
            LIST_ADD(&inputs, module);
    }
    if (!inputs.count)
        fail("none of the objects has relocatable device code; compile them with -nvcc_options=rdc=true");
    return inputs;
}

static const char *fatbin_name(const struct cuda_module *module) {
    return text_concat(module->id, ".fatbin");
}

static const char *add_nvlink(const struct cuda_mingw_job *job, struct link_inputs inputs, struct architecture target) {
    const char *cubin = text_concat(architecture_real_name(target), ".cubin");
    struct strings flags = STRINGS("-m64", text_concat("--arch=", architecture_real_name(target)), "-o", cubin);
    LIST_FOR_EACH(module, inputs)
        strings_add(&flags, fatbin_name(module));
    cuda_mingw_add_step(job, PROGRAM_NVLINK, flags)->directory = plan_temporary(job->plan);
    return cubin;
}

void cuda_mingw_plan_link(const struct cuda_mingw_job *job) {
    struct link_inputs inputs = read_inputs(job->invocation->inputs);
    LIST_FOR_EACH(module, inputs) {
        const char *path = cuda_mingw_temporary(job, fatbin_name(module));
        plan_add_file(job->plan,
                      (struct plan_file){.path = path, .text = module->fatbin.data, .size = module->fatbin.size});
    }
    struct strings images = STRINGS("--link");
    LIST_FOR_EACH(architecture, job->architectures)
        strings_add(&images, cuda_mingw_image("elf", *architecture, add_nvlink(job, inputs, *architecture)));
    cuda_mingw_add_fatbinary(job, images);

    struct buffer modules = {0};
    LIST_FOR_EACH(module, inputs)
        buffer_format(&modules, "EACH(%s)", module->id);
    const char *output = outputs_object(job->invocation, *job->invocation->inputs.items);
    struct strings flags = planner_of(job->toolchain)->compiler_flags(job->toolchain, job->invocation);
    STRINGS_ADD(&flags, "-Qunused-arguments", "-g0", "-O2", text_concat("-DMODULES(EACH)=", buffer_text(&modules)));
    STRINGS_ADD(&flags, "-I", plan_temporary(job->plan), "-c", "-o", output, "-x", "c",
                path_join(job->toolchain->local_directory, CUDA_MINGW_DIRECTORY "/" CUDA_MINGW_LINK_STUB));
    cuda_mingw_add_step(job, PROGRAM_COMPILER, flags);
    strings_add(&job->plan->outputs, output);
}
