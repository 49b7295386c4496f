#pragma once

#define VCWRAP_VERSION "0.3.0"
