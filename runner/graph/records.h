#include "common/job/records.h"
