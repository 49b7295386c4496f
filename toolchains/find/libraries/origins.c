#include "toolchains/find/libraries/origins.h"

#include "support/base/path.h"
#include "support/base/text.h"

/* A list, since System32 is no guide: it also holds what other programs installed, and Wine's imitations of that. */
static const char windows_libraries[] =
    "aclui activeds advapi32 advpack amsi apphelp authz avicap32 avifil32 avrt bcrypt bcryptprimitives bluetoothapis "
    "cabinet cfgmgr32 cldapi clusapi combase comctl32 comdlg32 comsvcs coremessaging credui crypt32 cryptbase "
    "cryptdll cryptnet cryptui cryptxml d2d1 d3d10 d3d10_1 d3d11 d3d12 d3d9 d3dcompiler_47 davclnt dbgcore dbgeng "
    "dbghelp dciman32 dcomp ddraw dhcpcsvc dhcpcsvc6 dinput8 directml dnsapi dsound dwmapi dwrite dxcore dxgi dxva2 "
    "esent evr faultrep fltlib fontsub fwpuclnt gdi32 gdiplus glu32 hid hlink httpapi icu icuin icuuc imagehlp imm32 "
    "iphlpapi kernel32 kernelbase ksuser ktmw32 loadperf lz32 magnification mapi32 mf mfplat mfplay mfreadwrite "
    "mfsrcsnk mgmtapi mmdevapi mpr mprapi msacm32 mscms mscoree msdelta msdmo msdrm msi msimg32 mspatcha mstask "
    "msvcrt msvfw32 mswsock ncrypt netapi32 netutils newdev ninput normaliz ntdll ntdsapi ntmarta odbc32 odbcbcp "
    "ole32 oleacc oleaut32 oledlg opengl32 pdh powrprof prntvpt profapi projectedfslib propsys psapi quartz query "
    "qwave rasapi32 rasdlg resutils rpcrt4 rstrtmgr rtutils rtworkq samlib sas scarddlg schannel sechost secur32 "
    "security sensapi setupapi sfc shcore shdocvw shell32 shfolder shlwapi slc snmpapi srvcli sspicli sti t2embed "
    "tapi32 tbs tdh traffic ucrtbase uiautomationcore urlmon user32 userenv usp10 uxtheme version virtdisk vssapi "
    "webauthn webservices websocket wer wevtapi winbio windowscodecs winhttp winhvplatform wininet winmm winscard "
    "winsqlite3 winsta wintrust winusb wlanapi wlanui wldap32 wldp wmvcore wofutil ws2_32 wscapi wsdapi wsnmp32 "
    "wsock32 wtsapi32 xaudio2_8 xaudio2_9 xinput1_4 xinput9_1_0 xmllite xolehlp xpsprint";

static const char debug_runtimes[] =
    "ucrtbased.dll vcruntime1*d.dll msvcp1*d.dll msvcp140d_*.dll msvcr1*d.dll concrt140d.dll "
    "vcomp1*d.dll vcamp1*d.dll vccorlib1*d.dll mfc1*d.dll libomp140d.* clang_rt.asan_dbg*";

/* The first origin that matches counts. */
static const char *const patterns[ORIGIN_COUNT] = {
    [ORIGIN_WINDOWS] = "api-ms-* ext-ms-* bthprops.cpl hhctrl.ocx winspool.drv",
    [ORIGIN_NVIDIA_DRIVER] =
        "nvcuda.dll nvml.dll nvapi*.dll nvcuvid.dll nvencodeapi*.dll nvoptix.dll libcuda.so* libnvidia-*",
    [ORIGIN_GRAPHICS_DRIVER] = "opencl.dll vulkan-1.dll",
    [ORIGIN_ZLIB_FOR_CUDNN] = "zlibwapi.dll",
    [ORIGIN_DEBUG_RUNTIME] = debug_runtimes,
    [ORIGIN_REDISTRIBUTABLE] =
        "vcruntime140*.dll msvcp140*.dll concrt140.dll vcomp140.dll vcamp140.dll vccorlib140.dll",
    [ORIGIN_MINGW] = "libstdc++-6.dll libgcc_s_*.dll libwinpthread-1.dll",
};

enum library_origin library_origin_of(const char *name) {
    const char *lower = text_lower(name);
    if (text_ends(lower, ".dll") && text_among(path_with_suffix(lower, ""), windows_libraries))
        return ORIGIN_WINDOWS;
    for (enum library_origin origin = ORIGIN_WINDOWS; origin < ORIGIN_COUNT; origin++)
        if (text_matches_any(lower, patterns[origin]))
            return origin;
    return ORIGIN_UNKNOWN;
}
