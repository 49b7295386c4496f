#pragma once

enum { INNER = 7 };
