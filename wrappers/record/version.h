#pragma once

#define VCWRAP_VERSION "0.2.0"
