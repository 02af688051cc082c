#include "base/map.h"

#include "base/hash.h"

struct pl_map_entry {
    uint64_t key;
    void *value;
};

static struct pl_map_entry *probe(const pl_map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t index = (size_t)pl_hash_int(0, key) & mask;
    while (map->entries[index].value && map->entries[index].key != key)
        index = (index + 1) & mask;
    return &map->entries[index];
}

void pl_map_reserve(pl_arena *arena, pl_map *map, size_t count) {
    if (count <= map->capacity / 2)
        return;
    pl_map larger = {.capacity = 16, .count = map->count};
    while (larger.capacity / 2 < count)
        larger.capacity *= 2;
    larger.entries = PL_NEW_ARRAY(arena, struct pl_map_entry, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value)
            *probe(&larger, map->entries[i].key) = map->entries[i];
    *map = larger;
}

void *pl_map_get(const pl_map *map, uint64_t key) {
    return map->capacity ? probe(map, key)->value : NULL;
}

void **pl_map_slot(pl_arena *arena, pl_map *map, uint64_t key) {
    pl_map_reserve(arena, map, map->count + 1);
    struct pl_map_entry *entry = probe(map, key);
    if (!entry->value) {
        entry->key = key;
        map->count++;
    }
    return &entry->value;
}

void pl_map_remove(pl_map *map, uint64_t key) {
    if (!pl_map_get(map, key))
        return;
    size_t mask = map->capacity - 1, index = (size_t)(probe(map, key) - map->entries);
    map->entries[index].value = NULL;
    map->count--;
    // The entries after it may have been pushed past it, so each finds its place again.
    while (map->entries[index = (index + 1) & mask].value) {
        struct pl_map_entry moved = map->entries[index];
        map->entries[index].value = NULL;
        *probe(map, moved.key) = moved;
    }
}
