"""As in TensorFlow, the API is written by a tool that imports the extension."""

def gen_api_init_files(name, template):
    """Writes a package for each of many names, which together outgrow a Windows command line."""
    script = "//tensorflow/python/tools/api/generator:create_python_api.py"

    # buildifier: disable=native-py
    native.py_binary(name = name + "_tool", srcs = [script], main = script, deps = ["//tensorflow/python"])
    native.genrule(
        name = name,
        srcs = [template],
        outs = ["__init__.py"] + ["_api/%s_%d/__init__.py" % ("module" * 9, number) for number in range(400)],
        cmd = "$(location :%s_tool) --template=$(location %s) --apidir=$(@D) $(OUTS)" % (name, template),
        tools = [":%s_tool" % name],
    )
