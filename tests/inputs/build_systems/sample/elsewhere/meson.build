# The test finds this DLL only through the search path that Meson gives it.
counter = shared_library('counter', '../counter.c', vs_module_defs: 'counter.def')
