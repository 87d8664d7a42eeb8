#include "common/job/layout.h"
