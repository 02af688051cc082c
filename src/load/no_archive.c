// Takes the place of archive.c in a build without libarchive's headers.
#include "load/loading.h"

void pl_load_archive(pl_loading *self) {
    pl_loading_fail(self, "this is an archive, which this planlint cannot read: unpack it, or rebuild with "
                          "-Dlibarchive=enabled");
}
