#pragma once

#define EDITABLE 41

#ifdef __cplusplus
extern "C" {
#endif
int editable(void);
int seven(void);
int eight(void);
#ifdef __cplusplus
}
#endif
