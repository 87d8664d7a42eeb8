#include "common/job/manifest.h"
