#include "toolchains/find/cuda/view.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/inspection.h"
#include "toolchains/write/files.h"
#include "toolchains/write/imports.h"

/* Headers are copied, so that no edit of them reaches the toolkit. */
static void add_file(struct survey *survey, const struct view_file *file, const char *name) {
    const char *real = file->text || file->is_header ? NULL : os_real_path(file->source);
    if (file->text)
        files_write(survey, name, file->text);
    else if (file->is_header)
        files_add(survey, (struct output){.name = name, .source = file->source});
    else
        files_link(survey, name, real ? real : file->source);
}

/* glibc has gained functions that CUDA declares too, and C++ wants both declarations to say that they never throw. */
static void agree_with_glibc(struct view *view) {
    static const struct {
        const char *declaration;
        unsigned glibc;
    } functions[] = {{" sinpi(double x)", 41}, {" sinpif(float x)", 41}, {" cospi(double x)", 41},
                     {" cospif(float x)", 41}, {" rsqrt(double x)", 42}, {" rsqrtf(float x)", 42}};
    struct view_file *header = view_find(view, "include/crt/math_functions.h");
    for (size_t i = 0; header && i < COUNT_OF(functions); i++)
        header->text = text_replace(
            view_header_text(header), text_concat(functions[i].declaration, ";"),
            text_format(
                "%s\n#if defined(__GLIBC__) && __GLIBC_MINOR__ >= %u /* Added by vcwrap. */\n__THROW\n#endif\n;",
                functions[i].declaration, functions[i].glibc));
}

void write_cuda_view(struct survey *survey) {
    if (inspection_program())
        files_add(survey, (struct output){
                              .name = "bin/" INSPECTION_PROGRAM, .source = inspection_program(), .is_program = true});
    if (!survey->cuda.toolkit)
        return;
    struct view *view = &survey->cuda.view;
    if (survey->toolchain.lock.cudnn)
        view_repeat_cudnn_version(view, survey->toolchain.lock.cudnn);
    if (survey->toolchain.settings.backend->abi == ABI_LINUX)
        agree_with_glibc(view);
    LIST_FOR_EACH(file, *view) {
        add_file(survey, file, path_join(VIEW_FOLDER, file->name));
        const char *header = text_after(file->name, "include/");
        if (header && survey->toolchain.lock.overlay)
            add_file(survey, file, path_join(OVERLAY_INCLUDE, header));
    }
    imports_write_lacking(survey);
    if (!view->for_windows && !OS_IS_WINDOWS) /* some nvcc.profile files name lib, and others lib64 */
        files_link(survey, VIEW_FOLDER "/lib", view_library_folder(view));
}
