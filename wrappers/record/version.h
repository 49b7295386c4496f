#pragma once

#define VCWRAP_VERSION "0.1.0"
