Debug information has "{{root}}" in place of `bazel info execution_root`. With that directory as ROOT:

    Visual Studio  add ROOT under Solution Properties > Debug Source Files
    lldb           settings set target.source-map {{pairs}}
    gdb            directory ROOT (it reads DWARF: with LLVM's back ends, build with --copt=-gdwarf)
