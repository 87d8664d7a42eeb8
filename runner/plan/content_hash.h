#include "common/job/content_hash.h"
