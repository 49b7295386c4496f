"""Runs the kernels of a Windows program or object on this machine's GPU, and checks their results against the CPU's.

    python3 tests/gpu/fatbin.py FILE...

It knows the kernels of examples/cuda and of this folder's layout.cu and types.cu, and needs only Python and
NVIDIA's driver. Device code that this GPU cannot load is a failure, whichever kernels it holds.
"""

import ctypes
import re
import struct
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

FATBIN_START = struct.pack("<IHH", 0xBA55ED50, 1, 16)  # The magic number, the version and the size of the header.
CUDA_ERROR_NOT_FOUND = 500
COUNT = 1000
# layout.cu's record as Windows lays it out: `long` has 4 bytes, `wchar_t` 2, and each bit-field a unit of its own type.
RECORD_FORMAT = "<b3xiHBxIQd"
RECORD_FIELDS = (ord("v"), -70000, 0x20AC, 5, 100, 1 << 40, 4096)


def architectures(fatbin: bytes) -> list[str]:
    """Those of its images; none if it is malformed, as a chance match in other data is."""
    names, at = [], 16
    while at + 64 <= len(fatbin):
        kind, header, size, number = struct.unpack_from("<H2xIQ12xI", fatbin, at)
        names.append(f"{'sm' if kind == 2 else 'compute'}_{number}")
        at += max(header, 64) + size
    return names if at == len(fatbin) else []


def located_fatbins(data: bytes) -> Iterator[tuple[int, bytes]]:
    start = data.find(FATBIN_START)
    while start >= 0:
        fatbin = data[start : start + 16 + int.from_bytes(data[start + 8 : start + 16], "little")]
        if whole := architectures(fatbin):
            yield start, fatbin
        start = data.find(FATBIN_START, start + (len(fatbin) if whole else 1))


def fatbins(data: bytes) -> Iterator[bytes]:
    return (fatbin for _, fatbin in located_fatbins(data))


def sections(data: bytes) -> Iterator[tuple[bytes, range]]:
    """The start of the name, and the place in the file, of each section of an ELF file, PE image or COFF object."""

    def number(offset: int, width: int = 4) -> int:
        return int.from_bytes(data[offset : offset + width], "little")

    if data.startswith(b"\x7fELF"):
        rows = [number(40, 8) + 64 * index for index in range(number(60, 2))]
        for row in rows:
            name, start = number(rows[number(62, 2)] + 24, 8) + number(row), number(row + 24, 8)
            yield data[name : name + 8], range(start, start + number(row + 32, 8))
        return
    if data.startswith(b"\0\0\xff\xff"):
        table, count, names = 56, number(44), number(48) + 20 * number(52)
    else:
        header = number(0x3C) + 4 if data.startswith(b"MZ") else 0
        table, count = header + 20 + number(header + 16, 2), number(header + 2, 2)
        names = number(header + 8) + 18 * number(header + 12)
    for row in range(table, min(table + 40 * count, len(data)), 40):
        long = re.match(rb"/(\d+)", data[row : row + 8])
        name = names + int(long[1]) if long else row
        yield data[name : name + 8], range(number(row + 20), number(row + 20) + number(row + 16))


class DriverError(RuntimeError):
    def __init__(self, function: str, status: int) -> None:
        super().__init__(f"{function} returned error {status}")
        self.status = status


class Gpu:
    """The first GPU, through the driver's API."""

    def __init__(self) -> None:
        self._driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
        context = ctypes.c_void_p()
        self._call("cuInit", 0)
        self._call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self._call("cuCtxSetCurrent", context)

    def _call(self, name: str, *arguments: object) -> None:
        if status := getattr(self._driver, name)(*arguments):
            raise DriverError(name, status)

    def load(self, fatbin: bytes) -> ctypes.c_void_p:
        module = ctypes.c_void_p()
        self._call("cuModuleLoadFatBinary", ctypes.byref(module), fatbin)
        return module

    def kernel(self, module: ctypes.c_void_p, name: str) -> ctypes.c_void_p | None:
        function = ctypes.c_void_p()
        try:
            self._call("cuModuleGetFunction", ctypes.byref(function), module, name.encode())
        except DriverError as error:
            if error.status != CUDA_ERROR_NOT_FOUND:
                raise
            return None
        return function

    def upload(self, data: bytes) -> bytes:
        """The address of a copy in device memory, as a kernel takes it."""
        address = ctypes.c_uint64()
        self._call("cuMemAlloc_v2", ctypes.byref(address), ctypes.c_size_t(len(data)))
        self._call("cuMemcpyHtoD_v2", address, data, ctypes.c_size_t(len(data)))
        return bytes(address)

    def download(self, address: bytes, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        self._call("cuMemcpyDtoH_v2", data, ctypes.c_uint64.from_buffer_copy(address), ctypes.c_size_t(size))
        return data.raw

    def launch(self, kernel: ctypes.c_void_p, threads: int, *arguments: bytes) -> None:
        pointers = (ctypes.c_char_p * len(arguments))(*arguments)
        self._call("cuLaunchKernel", kernel, 1, 1, 1, threads, 1, 1, 0, None, pointers, None)
        self._call("cuCtxSynchronize")


def floats(value: Callable[[int], float]) -> bytes:
    return struct.pack(f"<{COUNT}f", *map(value, range(COUNT)))


def check_saxpy(gpu: Gpu, kernel: ctypes.c_void_p, _file: bytes) -> bool:
    x, y = gpu.upload(floats(float)), gpu.upload(floats(lambda i: COUNT - i))
    gpu.launch(kernel, COUNT, struct.pack("<i", COUNT), struct.pack("<f", 3), x, y)
    return gpu.download(y, 4 * COUNT) == floats(lambda i: 3 * i + COUNT - i)


def check_polynomial(gpu: Gpu, kernel: ctypes.c_void_p, _file: bytes) -> bool:
    x, y = gpu.upload(floats(float)), gpu.upload(bytes(4 * COUNT))
    gpu.launch(kernel, COUNT, struct.pack("<i", COUNT), x, y)
    return gpu.download(y, 4 * COUNT) == floats(lambda i: 2 * i * i - 3 * i + 5)


def check_record(gpu: Gpu, kernel: ctypes.c_void_p, _file: bytes) -> bool:
    record = struct.pack(RECORD_FORMAT, *RECORD_FIELDS)
    expected = struct.pack("<8q", len(record), *RECORD_FIELDS)
    fields = gpu.upload(bytes(len(expected)))
    gpu.launch(kernel, 1, record, fields)
    return gpu.download(fields, len(expected)) == expected


def check_mixed(gpu: Gpu, kernel: ctypes.c_void_p, file: bytes) -> bool:
    """The records and the facts are the host compiler's, under whichever options types.cu was compiled."""
    unsigned_char, size, _, unsigned_field = re.findall(rb"\xfb\xfc\xfd(.{7})\xfe", file, re.DOTALL)[0][:4]
    records = file.partition(b"the host wrote:\0")[2][: 2 * size]
    expected = struct.pack("<5q", 7, 200 if unsigned_char else -56, 4096, -300, 3 if unsigned_field else -1)
    fields = gpu.upload(bytes(len(expected)))
    gpu.launch(kernel, 1, records[:size], gpu.upload(records), fields)
    return gpu.download(fields, len(expected)) == expected


CHECKS = {"saxpy": check_saxpy, "polynomial": check_polynomial, "read_record": check_record, "read_mixed": check_mixed}


def check_file(gpu: Gpu, path: Path) -> list[tuple[str, bool]]:
    """Each verdict on the file, and whether it is good."""
    data = path.read_bytes()
    verdicts, named, all_loaded = [], set(), True
    for start, fatbin in located_fatbins(data):
        try:
            module = gpu.load(fatbin)
            kernels = {name: kernel for name in CHECKS if (kernel := gpu.kernel(module, name))}
        except DriverError as error:
            all_loaded = False
            # A linked program still holds its relocatable code, which need not load by itself.
            if not any(name == b"__nv_rel" and start in place for name, place in sections(data)):
                names = {name.decode() for name in re.findall(rb"(?:\0\.text\.|\.entry )(\w+)", fatbin)}
                what = ", ".join(sorted(names)) or f"the code at offset {start}"
                verdicts.append((f"{what} for {', '.join(architectures(fatbin))} DOES NOT LOAD ({error})", False))
                named |= names
            continue
        for name, kernel in kernels.items():
            right = CHECKS[name](gpu, kernel, data)
            verdicts.append((f"{name} {'agrees with' if right else 'DIFFERS from'} the CPU", right))
        named |= kernels.keys()
    # Compressed code hides its names, but the host's code has them too, to register each kernel.
    lost = [name for name in CHECKS if name not in named and re.search(rb"\b%b\0" % name.encode(), data)]
    verdicts += [(f"{name} WAS NOT RUN", False) for name in lost if not all_loaded]
    return verdicts or [("NO KERNEL that this script knows", False)]


def main(names: list[str]) -> int:
    if not names:
        sys.exit(__doc__)
    try:
        gpu = Gpu()
        results = {name: check_file(gpu, Path(name)) for name in names}
    except (OSError, DriverError) as error:
        sys.exit(f"fatbin: {error}")
    for name, verdicts in results.items():
        print(f"{name}: {'; '.join(text for text, _ in verdicts)}")
    return 0 if all(good for verdicts in results.values() for _, good in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
