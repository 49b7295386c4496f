#pragma once

enum { INNER = 41 };
