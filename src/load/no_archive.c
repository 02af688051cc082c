// Takes the place of archive.c in a build without libarchive's headers.
#include "load/loading.h"

void pl_load_archive(pl_loading *loading) {
    pl_loading_fail(loading, "this is an archive, which this planlint cannot read: unpack it, or rebuild with "
                             "-Dlibarchive=enabled");
}
