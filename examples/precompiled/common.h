// Large headers that most sources need, and that seldom change.
#pragma once

#include <map>
#include <sstream>
#include <string>
