# Written by `vcwrap init`; do not edit it. Use it as: meson setup build --cross-file THIS_FILE

[binaries]
c = [{{c}}, '{{id}}']
cpp = [{{cpp}}, '{{id}}']
{{tools}}

[properties]
# On Windows too, since the wrapper supplies the runtime's DLLs.
needs_exe_wrapper = true

[host_machine]
system = 'windows'
cpu_family = '{{processor}}'
cpu = '{{processor}}'
endian = 'little'
