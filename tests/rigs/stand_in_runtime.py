"""Headers and libraries that stand in for Microsoft's, made from Wine's C library and clang's own headers.

They serve plain C and C++ without its standard library or thread-local storage.
"""

import shutil
from pathlib import Path

from rigs.files import write_files
from rigs.llvm import SYSTEM
from rigs.process import run
from tools.pinned import tool
from tools.provision import cached

_WINE_HEADERS = Path("/usr/include/wine/wine")
_WINE_LIBRARIES = Path("/usr/lib/x86_64-linux-gnu/wine/x86_64-windows")
_LLVM = SYSTEM / "bin"
_FOREIGN_HEADERS = ("arm", "riscv", "altivec", "hexagon", "hvx", "opencl", "vec", "wasm", "lasx", "lsx", "__clang_")

_STARTUP = """
    typedef void (*function)(void);
    int main(int, char **), _configure_narrow_argv(int), _initialize_narrow_environment(void), _crt_atexit(function);
    int *__p___argc(void);
    char ***__p___argv(void);
    void exit(int), _initterm(function *, function *);

    #pragma section(".CRT$XCA", read)
    #pragma section(".CRT$XCZ", read)
    __declspec(allocate(".CRT$XCA")) function first_constructor = 0;
    __declspec(allocate(".CRT$XCZ")) function last_constructor = 0;

    int atexit(function last_words) { return _crt_atexit(last_words); }

    void mainCRTStartup(void) {
        _configure_narrow_argv(1);
        _initialize_narrow_environment();
        _initterm(&first_constructor, &last_constructor);
        exit(main(*__p___argc(), *__p___argv()));
    }
"""
_SUPPORT = """
    int _fltused;
    unsigned long long __security_cookie;
    __attribute__((naked)) void __security_check_cookie(void) { __asm__("ret"); }
"""

# Wine's headers do not suit CUDA's, which need only these declarations.
_FOR_CUDA = """
    #pragma once
    #define _CRTIMP
    #define _ACRTIMP
    #define __CRTDECL __cdecl
    #define NULL 0
    typedef unsigned __int64 size_t;
    typedef __int64 ptrdiff_t;
    typedef long clock_t;
    typedef struct _iobuf FILE;
    #ifdef __cplusplus
    extern "C" {
    #endif
    void exit(int);
    int atexit(void (*)(void));
    int puts(const char *);
    double _j0(double), _j1(double), _jn(int, double), _y0(double), _y1(double), _yn(int, double);
    unsigned short _byteswap_ushort(unsigned short);
    unsigned long _byteswap_ulong(unsigned long);
    unsigned __int64 _byteswap_uint64(unsigned __int64);
    #ifdef __cplusplus
    }
    template <class T> bool isfinite(T) throw();
    template <class T> bool isinf(T) throw();
    template <class T> bool isnan(T) throw();
    namespace std {
    template <bool, class T = void> struct enable_if {};
    template <class T> struct enable_if<true, T> { using type = T; };
    template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
    template <class T> constexpr bool is_arithmetic_v = true;
    template <class T> T &&forward(T &value) { return static_cast<T &&>(value); }
    template <class, class> using _Common_float_type_t = double;
    }
    #endif
"""
_CUDA_INCLUDES = (
    "assert.h cmath crtdefs.h cstdarg cstdlib cstring ctype.h functional math.h new stdio.h stdlib.h string.h time.h"
    " utility"
)


def _copy_clang_headers(destination: Path, c_library: Path) -> None:
    destination.mkdir(parents=True)
    for header in (tool("zig-windows") / "ziglang/lib/include").glob("*.h"):
        if not header.name.startswith(_FOREIGN_HEADERS) and not (c_library / header.name).exists():
            shutil.copy(header, destination)


def _copy_windows_headers(destination: Path) -> None:
    """Only what windows.h reaches, since `init` hashes every file."""
    windows = _WINE_HEADERS / "windows"
    options = ["--target=x86_64-pc-windows-msvc", f"-I{_WINE_HEADERS}/msvcrt", f"-I{windows}", "-M", "-xc", "-"]
    for word in run(_LLVM / "clang", *options, stdin=b"#include <windows.h>\n").stdout.split():
        if Path(word).is_relative_to(windows):
            write_files(destination, {str(Path(word).relative_to(windows)): Path(word).read_bytes()})


def _make_libraries(directory: Path) -> None:
    write_files(directory, {"startup.c": _STARTUP, "support.c": _SUPPORT})
    run(_LLVM / "clang", "--target=x86_64-pc-windows-msvc", "-O1", "-c", "startup.c", "support.c", cwd=directory)
    wines = [_WINE_LIBRARIES / f"lib{name}.a" for name in ("ucrtbase", "winecrt0", "kernel32", "ntdll")]
    run(_LLVM / "llvm-ar", "qcLs", "runtime.lib", "startup.o", "support.o", *wines, cwd=directory)
    other_entries = [f"crt_{name}.o" for name in ("main", "wmain", "winmain", "wwinmain")]
    run(_LLVM / "llvm-ar", "ds", "runtime.lib", *other_entries, cwd=directory)
    for name in ("kernel32", "shell32", "user32", "advapi32"):
        write_files(directory / "um_lib", {f"{name}.lib": (_WINE_LIBRARIES / f"lib{name}.a").read_bytes()})


def _fill(directory: Path) -> None:
    shutil.copytree(_WINE_HEADERS / "msvcrt", directory / "c/ucrt")
    write_files(directory / "cuda/ucrt", dict.fromkeys(_CUDA_INCLUDES.split(), "#include <corecrt.h>\n"))
    write_files(directory / "cuda/ucrt", {"corecrt.h": _FOR_CUDA})
    for kind in ("c", "cuda"):
        _copy_clang_headers(directory / kind / "toolset", directory / kind / "ucrt")
    _copy_windows_headers(directory / "um")
    _make_libraries(directory)


def runtime() -> Path:
    """A directory with {c,cuda}/{toolset,ucrt} and um for headers, and runtime.lib and um_lib for x64."""
    return cached("stand-in-runtime", Path(__file__).read_text(), _fill)
