#pragma once

undeclared_type incomplete(void);
